"""Resampling a whole table, to look at or to export."""

from functools import partial

from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.meta.sampling.base import Resampling, Skew
from fitbench.engine.recipe import Recipe


def resample_all(table: Table, recipe: Recipe) -> Resampling:
    """As the model from all rows has it, after the filters that learn."""
    assert recipe.sampler
    skew = Skew.of(Sample.of(recipe.preparation.preview(table)), recipe.preparation.positive)
    return recipe.sampler.resample(skew, partial(recipe.learner.fit, seed=recipe.seed), recipe.seed)
