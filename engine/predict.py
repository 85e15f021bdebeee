"""Applying a run's model to a new file. The model is fitted again, and never leaves its worker."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.numbers import counted
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.files import ReadOptions
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Prediction
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.listing import Listing
from fitbench.engine.reports.predictions import new_listing
from fitbench.engine.result import Result
from fitbench.engine.workers import SERIAL, Workers


@dataclass(frozen=True)
class Applied:
    listing: Listing
    notes: tuple[str, ...]


def predict_file(
    result: Result,
    path: Path,
    workers: Workers = SERIAL,
    progress: Progress = silent,
    options: ReadOptions | None = None,
) -> Applied:
    """The answer for each row of the file, from the run's recipe fitted on all its rows."""
    preparation = result.recipe.preparation
    new, prepared = preparation.read_new_rows(path, result.source, False, progress, options)
    if not len(new):
        raise InputError(f"{path.name} has no rows to classify.")
    job = _fit_and_predict, result.table, result.recipe, prepared
    ((prediction, on_training),) = workers.run([job], lambda _: progress("Training on all rows", 0))
    notes = prepared.notes
    if changed := int(np.count_nonzero(on_training != result.training_decisions)):
        notes += (
            "Fitted again, the model differs from the stored one on "
            f"{counted(changed, 'training row')}. The run was made with {result.versions}.",
        )
    return Applied(new_listing(new, prediction, result.labels), notes)


def _fit_and_predict(table: Table, recipe: Recipe, new: Table) -> tuple[Prediction, Ints]:
    model = recipe.fit(training := Sample.of(table))
    return model.predict(Sample.of(new)), model.predict(
        training.take(training.classes >= 0)
    ).decisions
