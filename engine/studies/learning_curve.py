"""The learning curve: error against the number of training rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.chart import Chart
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_folds, units
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.metrics.measures import MeasureId
from fitbench.engine.result import Findings, Result
from fitbench.engine.studies.base import Study
from fitbench.engine.studies.error_graph import (
    ErrorGraph,
    both_scores,
    distinct_points,
    graph_measure,
    rows_by_fold,
    study_folds,
)
from fitbench.engine.workers.plan import Plan

FRACTIONS = 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1
_GOLDEN = (5**0.5 - 1) / 2


def growing_parts(sample: Sample, seed: int) -> list[Sample]:
    """For each of FRACTIONS, labelled rows that include the part before, in whole groups."""
    rows = sample.labelled()
    count = units(rows).max() + 1
    # With a fold for each unit, the units are numbered class by class. Steps of the golden ratio
    # spread evenly over those numbers wherever they stop, which keeps the classes' proportions.
    turn = np.argsort(np.argsort(np.arange(count) * _GOLDEN % 1))
    joins = turn[stratified_folds(rows, count, seed)]
    return [rows.take(joins < max(round(share * count), 2)) for share in FRACTIONS[:-1]] + [sample]


@stored("learning-points")
@dataclass(frozen=True, eq=False)
class LearningPoints(Findings):
    """The errors at each size of the training set."""

    graph: ErrorGraph

    def blocks(self, result: Result) -> list[Block]:
        return [self.chart(result)]

    def chart(self, result: Result) -> Chart:
        """Training and held-out error against the rows."""
        title, x_title, loss = LearningCurve.title, "Training rows", self.graph.score_name(result)
        figures = self.graph.grid(title, x_title, loss)
        trend = "falls" if self.graph.lower_is_better else "rises"
        caption = f"While the held-out curve still {trend}, more rows would help."
        series = tuple(self.graph.series())
        return Chart(title, x_title, self.graph.y_title(result), series, figures, caption)


class LearningCurve(Study):
    """Trains the run's recipe on growing parts of each fold."""

    title = "Learning curve"
    name = "learning-curve"

    def fits(self, result: Result) -> int:
        return study_folds(result).folds * len(FRACTIONS) * result.recipe.fits(result.table)

    def plan(self, result: Result) -> Plan[Findings]:
        table, recipe = result.table, result.recipe
        learner = recipe.assembled()
        folds = rows_by_fold(table, study_folds(result), recipe.seed, learner)
        measure_id = graph_measure(result)
        jobs = [(_fold, table, learner, result.context, measure_id, *rows) for rows in folds]

        def finish(results: list[Any], seconds: float) -> Findings:
            found = np.array(results)
            return LearningPoints(ErrorGraph.of(result, folds, found[:, distinct_points(found)]))

        return Plan(jobs, finish, lambda _: f"Learning curve of {recipe.name}")


def _fold(
    table: Table,
    learner: Learner,
    context: Context,
    measure_id: MeasureId | None,
    training_rows: Ints,
    held_out_rows: Ints,
) -> list[list[float]]:
    held_out, points = Sample(table, held_out_rows), []
    for part in growing_parts(Sample(table, training_rows), context.seed):
        model = learner.fit(part, context.inner())
        points.append(
            [len(part.labelled()), *both_scores(model.predict, part, held_out, context, measure_id)]
        )
    return points
