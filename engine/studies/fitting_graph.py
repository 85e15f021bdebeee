"""The fitting graph: training and held-out error against complexity."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.search_space import NODES, Axis
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.studies.error_graph import (
    ErrorGraph,
    both_costs,
    distinct_points,
    method_for,
    splits_of,
)
from fitbench.engine.workers import SERIAL, Workers, run_jobs


@dataclass(frozen=True, eq=False)
class FittingPoints:
    axis: Axis  # with a value for each point
    graph: ErrorGraph


def recipe_at(recipe: Recipe, key: str, value: float) -> Recipe:
    """The recipe of one point. Tuning is off, as it would overrule the setting."""
    learner, choosing = recipe.learner.at(key, value), recipe.choosing.changed(tune="off")
    return recipe.changed(learner=learner, choosing=choosing)


def fitting_fits(result: Result, axis: Axis) -> int:
    each = recipe_at(result.recipe, axis.key, axis.values[0]).fits(result.table)
    return method_for(result).folds * len(axis.values) * each


def fitting_graph(
    result: Result, axis: Axis, workers: Workers = SERIAL, progress: Progress = silent
) -> FittingPoints:
    splits = splits_of(result.table, method_for(result), result.recipe.seed)
    jobs = [(_fold, result.table, result.recipe, axis, *split) for split in splits]
    found = np.array(run_jobs(jobs, "Fitting graph", workers, progress))
    points = distinct_points(found)
    reached = Axis(axis.key, axis.title, tuple(axis.values[point] for point in points))
    return FittingPoints(reached, ErrorGraph.of(result, splits, found[:, points]))


def _fold(
    table: Table, recipe: Recipe, axis: Axis, training_rows: Ints, held_out_rows: Ints
) -> list[list[float]]:
    # One Sample for all the points, so that a tree is grown once.
    training, held_out = Sample(table, training_rows), Sample(table, held_out_rows)
    costs, points = recipe.cost_matrix(table), []
    for value in axis.values:
        model = recipe_at(recipe, axis.key, value).fit(training)
        tree = model.describe().tree if axis.key == NODES else None
        place = value if tree is None else tree.size
        points.append([place, *both_costs(model, training, held_out, costs)])
    return points
