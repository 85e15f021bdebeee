"""The permutation test: what the same recipe scores on shuffled labels, with nothing to learn."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.chart import Chart, Series
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import replace_columns
from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import units
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.metrics.measures import MEASURES, Measure
from fitbench.engine.metrics.pooling import why_areas_are_withheld
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.result import Findings, Result
from fitbench.engine.studies.base import Study
from fitbench.engine.studies.error_graph import rows_by_fold, study_folds
from fitbench.engine.workers.plan import Plan

_TIE = 1e-9
_BARS = 30
_SLOW_SECONDS = 0.5


@stored("permutation-scores")
@dataclass(frozen=True, eq=False)
class PermutationScores(Findings):
    """Each measure with the real labels, and then with each shuffle of them."""

    scores: dict[str, Floats]  # by the measure's id

    def real(self, measure: Measure) -> float:
        """The score with the real labels."""
        return float(self.scores[measure.id][0])

    def shuffled(self, measure: Measure) -> Floats:
        """The scores of the shuffles for which the measure is defined."""
        scores = self.scores[measure.id][1:]
        return scores[~np.isnan(scores)]

    def matched(self, measure: Measure) -> int:
        """How many shuffles did at least as well as the real labels."""
        lead = self.shuffled(measure) - self.real(measure)
        return int(((-lead if measure.lower_is_better else lead) > -_TIE).sum())

    def p_value(self, measure: Measure) -> float:
        """The real labels count as one of the orders, so this is never 0."""
        if math.isnan(self.real(measure)):
            return math.nan
        return (self.matched(measure) + 1) / (len(self.shuffled(measure)) + 1)

    def blocks(self, result: Result) -> list[Block]:
        chart = self.chart(result.measure)
        return [chart] if chart else []

    def chart(self, measure: Measure) -> Chart | None:
        """A histogram of the shuffles, beside the real score. None if the measure is undefined."""
        if measure.id not in self.scores:  # an older project did not keep it
            return None
        real, shuffled = self.real(measure), self.shuffled(measure)
        if math.isnan(real) or not len(shuffled):
            return None
        span = min(real, shuffled.min()), max(real, shuffled.max())
        counts, edges = np.histogram(shuffled, _BARS, span)
        series = (
            Series("Shuffled labels", edges, counts.astype(float), "faint", "bars"),
            Series("Real labels", np.full(2, real), np.array([0.0, counts.max()]), "wrong"),
        )
        ours, theirs = (fixed(each, measure.places) for each in (real, shuffled.mean()))
        caption = (
            f"{ours} against {theirs} by luck. {self.matched(measure)} of {len(shuffled)} "
            f"shuffles did as well: p = {self.p_value(measure):.2f}."
        )
        title = PermutationTest.title
        return Chart(title, measure.title, "Shuffles", series, self._grid(), caption)

    def _grid(self) -> Grid:
        rows = []
        for measure in MEASURES:
            if measure.id in self.scores and len(self.shuffled(measure)):
                scores = self.real(measure), self.shuffled(measure).mean()
                figures = [fixed(score, measure.places) for score in scores]
                rows.append([measure.title, *figures, fixed(self.p_value(measure), 2)])
        return Grid(PermutationTest.title, ["Measure", "Real labels", "Shuffled, mean", "p"], rows)


def with_shuffled_labels(table: Table, random: np.random.Generator) -> Table:
    """Each row takes another's label and weight; a group, another group's, repeated or cut.

    Shuffling grouped rows one by one would make luck look steadier than it is.
    """
    rows = Sample.of(table).labelled()
    unit = units(rows)
    sizes = np.bincount(unit)
    starts, order = np.cumsum(sizes) - sizes, np.argsort(unit, kind="stable")
    offered = rows.rows[np.lexsort((random.random(len(rows)), unit))]
    donor, place = random.permutation(len(sizes))[unit[order]], np.arange(len(rows))
    takers, givers = rows.rows[order], offered[starts[donor] + place % sizes[donor]]
    classes, weights = table.values[:, table.class_index].copy(), table.weights.copy()
    classes[takers] = table.classes[givers]
    weights[takers] = table.weights[givers]
    values = replace_columns(table.values, {table.class_index: classes})
    return replace(table, values=values, weights=weights)


class PermutationTest(Study):
    """Repeats the run's whole recipe on shuffles of the class."""

    title = "Shuffled labels"
    name = "shuffled-labels"

    shuffles: int | None = setting(
        None,
        "Shuffles",
        "Automatic is 99, enough for a p of 0.01; for a slow run, 24.",
        unset="automatic",
        ge=1,
        le=10_000,
    )

    def count(self, result: Result) -> int:
        """How many shuffles this run gets."""
        return self.shuffles or (24 if result.seconds > _SLOW_SECONDS else 99)

    def fits(self, result: Result) -> int:
        each = study_folds(result).folds * result.recipe.fits(result.table)
        return (self.count(result) + 1) * each

    def plan(self, result: Result) -> Plan[Findings]:
        job = _scores, result.table, result.recipe.assembled(), result.context, study_folds(result)
        jobs = [(*job, shuffle) for shuffle in range(self.count(result) + 1)]

        def finish(results: list[Any], seconds: float) -> Findings:
            ids = [measure.id for measure in MEASURES]
            return PermutationScores(dict(zip(ids, np.array(results).T, strict=True)))

        return Plan(jobs, finish, lambda _: self.title)


def _scores(
    table: Table, learner: Learner, context: Context, method: CrossValidation, shuffle: int
) -> list[float]:
    """Shuffle 0 is the real labels."""
    if shuffle:
        table = with_shuffled_labels(table, np.random.default_rng([context.seed, shuffle]))
    parts = []
    for rows in rows_by_fold(table, method, context.seed, learner):
        training, held_out = (Sample(table, each) for each in rows)
        model = learner.fit(training, context.inner())
        parts.append(Predictions.of(model.predict, held_out, training))
    scores = Scores(Predictions.pooled(parts), why_areas_are_withheld(method, table))
    return [measure.of(scores, context.positive, context.costs) for measure in MEASURES]
