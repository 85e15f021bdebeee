"""Applying a run's model to a new file. The model is fitted again, and never leaves its worker."""

from dataclasses import replace
from pathlib import Path

from fitbench.engine.data.files import read_like
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.errors import InputError
from fitbench.engine.learners.base import Prediction
from fitbench.engine.progress import Progress, silent
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.listing import Listing
from fitbench.engine.reports.predictions import new_listing
from fitbench.engine.result import Result
from fitbench.engine.workers import SERIAL, Workers


def predict_file(
    result: Result, path: Path, workers: Workers = SERIAL, progress: Progress = silent
) -> Listing:
    """The answer for each row of the file, from the run's recipe fitted on all its rows."""
    new = replace(read_like(path, result.source, progress), class_index=result.table.class_index)
    if not len(new):
        raise InputError(f"{path.name} has no rows to classify.")
    prepared = result.recipe.preparation.apply_to_new_rows(result.source, new)
    job = _fit_and_predict, result.table, result.recipe, prepared
    (prediction,) = workers.run([job], lambda _: progress("Training on all rows", 0))
    return new_listing(new, prediction, result.labels)


def _fit_and_predict(table: Table, recipe: Recipe, new: Table) -> Prediction:
    return recipe.fit(Sample.of(table)).predict(Sample.of(new))
