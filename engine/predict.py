"""Classifying the rows of a new file with a run's model."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.numbers import counted
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.files import ReadOptions
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import NO_CLASS, Table
from fitbench.engine.filters.intake import Intake
from fitbench.engine.learners.model import Model
from fitbench.engine.metrics.predictions import Prediction
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.workers import SERIAL, Workers, run_jobs

MODEL_SUFFIX = ".fitmodel"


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
    intake = result.recipe.preparation.intake(result.source)
    model, notes = model_of(result, workers, progress)
    classified = classify(intake, model, path, workers, progress, options)
    return replace(classified, notes=(*classified.notes, *notes))


def classify(
    intake: Intake,
    model: Model,
    path: Path,
    workers: Workers = SERIAL,
    progress: Progress = silent,
    options: ReadOptions | None = None,
) -> Classified:
    """The answers of a model, whether it is a run's or a model file's."""
    new, prepared = intake.read(path, progress, options)
    if not len(new):
        raise InputError(f"{path.name} has no rows to classify.")
    (prediction,) = run_jobs([(_predict, model, prepared)], "Classifying", workers, progress)
    return Classified(new, prepared, prediction, prepared.class_attribute.labels, prepared.notes)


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
