"""A run keeps only its model from all rows. Its folds' models are fitted again, as they were."""

from dataclasses import dataclass

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.cache import shared_work
from fitbench.engine.core.progress import Progress
from fitbench.engine.data.evaluation_methods import EvaluationMethod
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import without
from fitbench.engine.data.table import Table
from fitbench.engine.learners.model import Model
from fitbench.engine.predict import model_of
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.workers import Workers, run_jobs


@dataclass(frozen=True, eq=False)
class Fold:
    """The rows that one model is tested on, and so those that it learns from."""

    held_out: Ints
    order: Ints | None  # of the training rows, for a learner to which it matters

    def training(self, table: Table) -> Sample:
        """The rows that the fold's model learns from."""
        if self.order is None:
            return without(Sample.of(table), self.held_out)
        return Sample(table, self.order)


def folds_of(table: Table, recipe: Recipe, test: EvaluationMethod) -> list[Fold]:
    """In the order of `Predictions.splits`. There are none if the model from all rows is tested."""
    sample, orders = Sample.of(table), None
    if not recipe.assembled().tags.any_order or test.leaves_rows_out:
        orders = test.training_orders(sample, recipe.seed)
    held_out = [rows for repeat in test.held_out(sample, recipe.seed) for rows in repeat]
    return [Fold(rows, orders[at] if orders else None) for at, rows in enumerate(held_out)]


def explained_model(
    result: Result, split: int | None, workers: Workers, progress: Progress
) -> tuple[Model, tuple[str, ...]]:
    """One fold's model or, for None, that from all rows; perhaps with a note. The last is kept."""

    def fitted() -> tuple[Model, tuple[str, ...]]:
        if split is None:
            return model_of(result, workers, progress)
        job = _fit_fold, result.table, result.recipe, split
        return run_jobs([job], "Training the row's model again", workers, progress)[0], ()

    return shared_work(result, "model" if split is None else "fold model", split, fitted)


def training_rows(table: Table, recipe: Recipe, split: int | None) -> Sample:
    """What one of the run's folds learned from or, for None, all the rows."""
    if split is None:
        return Sample.of(table)
    return folds_of(table, recipe, recipe.test)[split].training(table)


def _fit_fold(table: Table, recipe: Recipe, split: int) -> Model:
    return recipe.fit(training_rows(table, recipe, split))
