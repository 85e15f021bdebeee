"""The shuffled-labels test: what the same recipe scores when there is nothing to learn."""

import math
from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import units
from fitbench.engine.data.table import Table
from fitbench.engine.learners.majority import prior
from fitbench.engine.metrics.measures import MEASURES, Measure
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.studies.error_graph import method_for, splits_of
from fitbench.engine.workers import SERIAL, Workers, run_jobs

_TIE = 1e-9


@dataclass(frozen=True, eq=False)
class PermutationScores:
    scores: dict[str, Floats]  # by the measure's title: with the real labels, then each shuffle's

    def real(self, measure: Measure) -> float:
        return float(self.scores[measure.title][0])

    def shuffled(self, measure: Measure) -> Floats:
        scores = self.scores[measure.title][1:]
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


def with_shuffled_labels(table: Table, random: np.random.Generator) -> Table:
    """Each row takes another's label. A group takes another group's, repeated or cut to size.

    Shuffling grouped rows one by one would make luck look steadier than it is.
    """
    rows = Sample.of(table).labelled()
    unit = units(rows)
    sizes = np.bincount(unit)
    starts, order = np.cumsum(sizes) - sizes, np.argsort(unit, kind="stable")
    offered = rows.classes[np.lexsort((random.random(len(rows)), unit))]
    donor, place = random.permutation(len(sizes))[unit[order]], np.arange(len(rows))
    values = table.values.copy(order="F")
    values[rows.rows[order], table.class_index] = offered[starts[donor] + place % sizes[donor]]
    return replace(table, values=values)


def luck_fits(result: Result, shuffles: int) -> int:
    return method_for(result).folds * (shuffles + 1) * result.recipe.fits(result.table)


def permutation_scores(
    result: Result, shuffles: int, workers: Workers = SERIAL, progress: Progress = silent
) -> PermutationScores:
    job = _scores, result.table, result.recipe, method_for(result), result.positive
    jobs = [(*job, shuffle) for shuffle in range(shuffles + 1)]
    found = np.array(run_jobs(jobs, "Shuffled labels", workers, progress))
    return PermutationScores(
        {measure.title: scores for measure, scores in zip(MEASURES, found.T, strict=True)}
    )


def _scores(
    table: Table, recipe: Recipe, method: CrossValidation, positive: int, shuffle: int
) -> list[float]:
    """Shuffle 0 is the real labels."""
    costs = recipe.cost_matrix(table)
    if shuffle:
        table = with_shuffled_labels(table, np.random.default_rng([recipe.seed, shuffle]))
    parts = []
    for rows in splits_of(table, method, recipe.seed):
        training, held_out = (Sample(table, each) for each in rows)
        parts.append(Predictions.of(recipe.fit(training), held_out, prior(training)))
    scores = Scores(Predictions.pooled(parts))
    return [measure.of(scores, positive, costs) for measure in MEASURES]
