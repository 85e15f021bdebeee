"""Classifying the rows of a new file with a run's model."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.numbers import counted
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.files import ReadOptions
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import NO_CLASS, Table
from fitbench.engine.learners.model import Model
from fitbench.engine.metrics.predictions import Prediction
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.workers import SERIAL, Workers, run_jobs


@dataclass(frozen=True, eq=False)
class Classified:
    """A new file as read, and the answer for each of its rows."""

    table: Table
    prepared: Table  # as the model was given it
    prediction: Prediction
    labels: tuple[str, ...]
    notes: tuple[str, ...]


def predict_file(
    result: Result,
    path: Path,
    workers: Workers = SERIAL,
    progress: Progress = silent,
    options: ReadOptions | None = None,
) -> Classified:
    """The answers of the run's model from all rows."""
    preparation = result.recipe.preparation
    new, prepared = preparation.read_new_rows(path, result.source, False, progress, options)
    if not len(new):
        raise InputError(f"{path.name} has no rows to classify.")
    model, notes = model_of(result, workers, progress)
    (prediction,) = run_jobs([(_predict, model, prepared)], "Classifying", workers, progress)
    return Classified(new, prepared, prediction, result.labels, (*prepared.notes, *notes))


def model_of(
    result: Result, workers: Workers = SERIAL, progress: Progress = silent
) -> tuple[Model, tuple[str, ...]]:
    """The run's model. A version-1 project has none, so it is refitted, perhaps with a note."""
    if result.model is not None:
        return result.model, ()
    job = _refit, result.table, result.recipe
    ((model, on_training),) = run_jobs([job], "Training on all rows", workers, progress)
    changed = int(np.count_nonzero(on_training.decisions != result.training_decisions))
    note = (
        f"Fitted again, the model differs from the stored one on "
        f"{counted(changed, 'training row')}. The run was made with {result.versions}."
    )
    return model, (note,) if changed else ()


def _predict(model: Model, table: Table) -> Prediction:
    return model.predict(Sample.of(table))


def _refit(table: Table, recipe: Recipe) -> tuple[Model, Prediction]:
    training = Sample.of(table)
    model = recipe.fit(training)
    return model, model.predict(training.take(training.classes != NO_CLASS))
