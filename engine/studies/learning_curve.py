"""The learning curve: error against the number of training rows."""

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_folds, units
from fitbench.engine.data.table import Table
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

SHARES = 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1
_GOLDEN = (5**0.5 - 1) / 2


def growing_parts(sample: Sample, seed: int) -> list[Sample]:
    """For each of SHARES, labelled rows that include the part before, in whole groups."""
    rows = sample.labelled()
    count = units(rows).max() + 1
    # With a fold for each unit, the units are numbered class by class. Steps of the golden ratio
    # spread evenly over those numbers wherever they stop, which keeps the classes' proportions.
    turn = np.argsort(np.argsort(np.arange(count) * _GOLDEN % 1))
    joins = turn[stratified_folds(rows, count, seed)]
    return [rows.take(joins < max(round(share * count), 2)) for share in SHARES[:-1]] + [sample]


def learning_fits(result: Result) -> int:
    return method_for(result).folds * len(SHARES) * result.recipe.fits(result.table)


def learning_curve(
    result: Result, workers: Workers = SERIAL, progress: Progress = silent
) -> ErrorGraph:
    splits = splits_of(result.table, method_for(result), result.recipe.seed)
    jobs = [(_fold, result.table, result.recipe, *split) for split in splits]
    found = np.array(run_jobs(jobs, f"Learning curve of {result.recipe.name}", workers, progress))
    return ErrorGraph.of(result, splits, found[:, distinct_points(found)])


def _fold(
    table: Table, recipe: Recipe, training_rows: Ints, held_out_rows: Ints
) -> list[list[float]]:
    held_out, costs = Sample(table, held_out_rows), recipe.cost_matrix(table)
    return [
        [len(part.labelled()), *both_costs(recipe.fit(part), part, held_out, costs)]
        for part in growing_parts(Sample(table, training_rows), recipe.seed)
    ]
