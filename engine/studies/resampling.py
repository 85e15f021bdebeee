"""Resampling a whole table, to look at or to export; and the samplers side by side."""

from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.meta.sampling.base import Resampling, Skew
from fitbench.engine.meta.sampling.catalogue import SAMPLERS
from fitbench.engine.recipe import Recipe


def resample_all(table: Table, recipe: Recipe) -> Resampling:
    """As the model from all rows has it, after the filters that learn."""
    assert recipe.sampler
    skew = Skew.of(Sample.of(recipe.preparation.preview(table)), recipe.preparation.positive)
    return recipe.sampler.resample(skew, recipe.learner, recipe.context(table))


def imbalance_recipes(recipe: Recipe) -> list[Recipe]:
    """No resampling, O-D, SMOTE and ASMO."""
    samplers = None, *(SAMPLERS[kind]() for kind in ("od", "smote", "asmo"))
    return [recipe.changed(sampler=sampler) for sampler in samplers]
