"""The one way through: a table and a recipe give a result."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fitbench.engine.checks.overlap import find_overlap
from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.evaluation_methods import SuppliedFile
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import without
from fitbench.engine.data.subgroups import check_subgroup_column
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.workers import SERIAL, Job, Workers
from fitbench.engine.workers.plan import Plan


def run(
    source: Table,
    recipe: Recipe,
    workers: Workers = SERIAL,
    progress: Progress = silent,
    tested: Table | None = None,
) -> Result:
    """Train and test. `tested` is the recipe's test file, if an earlier run has read it."""
    return plan_run(source, recipe, progress, tested).run(workers, progress)


def plan_run(
    source: Table, recipe: Recipe, progress: Progress = silent, tested: Table | None = None
) -> Plan[Result]:
    """A job for the model from all rows, and one for each fold. Bad settings are refused here."""
    prepared = recipe.preparation.prepare(source)
    table = prepared.table
    if prepared.preparation != recipe.preparation:
        recipe = recipe.changed(preparation=prepared.preparation)
    if problem := class_problem(table):
        raise InputError(problem)
    learner, context = recipe.assembled(), recipe.context(table)
    if refusal := learner.refusal(Sample.of(table)):
        raise InputError(refusal)
    if not isinstance(recipe.test, SuppliedFile):
        tested = table
    elif tested is None:
        tested = _test_file(source, recipe, progress)
    if recipe.subgroup:
        check_subgroup_column(tested, recipe.subgroup)
    scored, overlap = np.arange(len(tested)), None
    if isinstance(recipe.test, SuppliedFile):
        is_seen, overlap = find_overlap(table, tested, by_id=recipe.preparation.group != "")
        if overlap and overlap.new:
            scored = np.flatnonzero(~is_seen)
    folds: list[Ints] = []
    for repeat in recipe.test.held_out(Sample.of(table), recipe.seed):
        progress("Making the folds", 0)
        folds += repeat
    jobs: list[Job] = [(_final_model, table, learner, context, None if folds else tested, scored)]
    orders = None
    if not learner.tags.any_order or recipe.test.leaves_rows_out:
        orders = recipe.test.training_orders(Sample.of(table), recipe.seed)
    for split, rows in enumerate(folds):
        jobs.append((_fold, table, learner, context, orders and orders[split], rows, split))

    def finish(results: list[Any], seconds: float) -> Result:
        final, *held_out = results
        predictions = final.predictions
        if folds:
            predictions = Predictions.pooled([part for part, _ in held_out])
        choices = (*(chosen for _, chosen in held_out), final.choices) if final.choices else ()
        if not predictions.weights.any():
            raise InputError(
                f"No tested row of {tested.name} has a value for “{table.class_attribute.name}”, "
                "so there is nothing to score."
            )
        return Result(
            source=source,
            table=table,
            tested=tested,
            recipe=recipe,
            predictions=predictions,
            description=final.description,
            training_accuracy=final.training_accuracy,
            training_decisions=final.training_decisions,
            seconds=seconds,
            positive=context.positive,
            model=final.model,
            choices=choices,
            overlap=overlap,
        )

    def activity(done: int) -> str:
        return f"Fold {max(done, 1)} of {len(folds)}" if len(folds) > 1 else "Training"

    return Plan(jobs, finish, activity)


def _test_file(source: Table, recipe: Recipe, progress: Progress) -> Table:
    assert isinstance(recipe.test, SuppliedFile)
    if recipe.test.path is None:
        raise InputError("Choose the test file first.")
    tested = recipe.preparation.read_new_rows(recipe.test.path, source, True, progress)[1]
    return recipe.preparation.joining_copies(tested)  # copies must not narrow the intervals


def _fold(
    table: Table, learner: Learner, context: Context, order: Ints | None, held_out: Ints, split: int
) -> tuple[Predictions, dict[str, str]]:
    training = without(Sample.of(table), held_out) if order is None else Sample(table, order)
    if not training.class_weights.any():
        raise InputError(
            f"With this way of testing, {table.name} has no row with a class left to train on. "
            "Add rows, or test on the training set."
        )
    model = learner.fit(training, context)
    return Predictions.of(model.predict, Sample(table, held_out), training, split), model.choices()


@dataclass(frozen=True)
class _Final:
    model: Model
    description: Description
    choices: dict[str, str]
    training_accuracy: float
    training_decisions: Ints
    predictions: Predictions | None  # of the tested table, if there are no folds


def _final_model(
    table: Table, learner: Learner, context: Context, tested: Table | None, scored: Ints
) -> _Final:
    training = Sample.of(table)
    model = learner.fit(training, replace(context, is_shown=True))
    on_training = Predictions.of(model.predict, training, training)
    predictions = None
    if tested is table:
        predictions = on_training
    elif tested is not None:
        predictions = Predictions.of(model.predict, Sample(tested, scored), training)
    accuracy = float(Scores(on_training).accuracy)
    description, choices = model.describe(), model.choices()
    return _Final(model, description, choices, accuracy, on_training.decisions, predictions)
