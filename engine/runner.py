"""The one way through: a table and a recipe give a result."""

import time

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.classes import class_problem, positive_class
from fitbench.engine.data.evaluation_methods import SuppliedFile
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import without
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Description
from fitbench.engine.learners.majority import prior
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.workers import SERIAL, Job, Workers


def run(
    source: Table,
    recipe: Recipe,
    workers: Workers = SERIAL,
    progress: Progress = silent,
    tested: Table | None = None,
) -> Result:
    """`tested` is the recipe's test file, if an earlier run has read it."""
    table = recipe.preparation.apply(source)
    if problem := class_problem(table):
        raise InputError(problem)
    positive_class(table, recipe.preparation.positive)  # a wrong label is refused before the work
    recipe.cost_matrix(table)
    if not isinstance(recipe.test, SuppliedFile):
        tested = table
    elif tested is None:
        tested = _test_file(source, recipe, progress)

    started = time.perf_counter()
    folds: list[Ints] = []
    for repeat in recipe.test.held_out(Sample.of(table), recipe.seed):
        progress("Making the folds", 0)
        folds += repeat
    jobs: list[Job] = [(_final_model, table, recipe, None if folds else tested)]
    jobs += [(_fold, table, recipe, rows, split) for split, rows in enumerate(folds)]

    def report(done: int) -> None:
        activity = f"Fold {max(done, 1)} of {len(folds)}" if len(folds) > 1 else "Training"
        progress(activity, done / len(jobs))

    (description, (accuracy, answers), direct, chosen), *held_out = workers.run(jobs, report)
    predictions = Predictions.pooled([part for part, _ in held_out]) if folds else direct
    choices = (*(each for _, each in held_out), chosen) if chosen else ()
    if not predictions.weights.any():
        raise InputError(
            f"No tested row of {tested.name} has a value for “{table.class_attribute.name}”, "
            "so there is nothing to score."
        )
    seconds = time.perf_counter() - started
    return Result(
        source, table, tested, recipe, predictions, description, accuracy, answers, seconds, choices
    )


def _test_file(source: Table, recipe: Recipe, progress: Progress) -> Table:
    assert isinstance(recipe.test, SuppliedFile)
    if recipe.test.path is None:
        raise InputError("Choose the test file first.")
    return recipe.preparation.read_new_rows(recipe.test.path, source, True, progress)[1]


def _fold(
    table: Table, recipe: Recipe, held_out: Ints, split: int
) -> tuple[Predictions, dict[str, str]]:
    training = without(Sample.of(table), held_out)
    if not training.class_weights.any():
        raise InputError(
            f"With {recipe.test.summary}, {table.name} has no row with a class left to train on. "
            "Add rows, or test on the training set."
        )
    model = recipe.fit(training)
    return Predictions.of(model, Sample(table, held_out), prior(training), split), model.choices()


def _final_model(
    table: Table, recipe: Recipe, tested: Table | None
) -> tuple[Description, tuple[float, Ints], Predictions | None, dict[str, str]]:
    training = Sample.of(table)
    model, frequencies = recipe.fit(training), prior(training)
    on_training = Predictions.of(model, training, frequencies)
    direct = on_training if tested is table else None
    if tested is not None and tested is not table:
        direct = Predictions.of(model, Sample.of(tested), frequencies)
    fit = float(Scores(on_training).accuracy), on_training.decisions
    return model.describe(), fit, direct, model.choices()
