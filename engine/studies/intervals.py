"""95% intervals for a run's scores. They rest on distinct rows, so repeats never narrow them."""

import math
from typing import NamedTuple

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.core.cache import per_run
from fitbench.engine.data.evaluation_methods import OnTraining
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import units
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.metrics.scores import ratio
from fitbench.engine.result import Result

Z = 1.959964
RESAMPLES = 2000
MOST_BUNDLES = 500


class Interval(NamedTuple):
    low: float
    high: float


UNDEFINED = Interval(math.nan, math.nan)


def wilson(rate: float, count: float) -> Interval:
    centre = rate + Z**2 / (2 * count)
    reach = Z * math.sqrt(max(rate * (1 - rate), 0) / count + Z**2 / (4 * count**2))
    return Interval((centre - reach) / (1 + Z**2 / count), (centre + reach) / (1 + Z**2 / count))


def has_intervals(result: Result) -> bool:
    """Not on the training set, whose scores estimate nothing about new rows."""
    return not isinstance(result.recipe.test, OnTraining)


def is_grouped(result: Result) -> bool:
    return result.tested.group_index is not None


@per_run
def accuracy_interval(result: Result) -> Interval:
    if not has_intervals(result):
        return UNDEFINED
    tested, accuracy = result.predictions, result.scores.accuracy
    by_row = wilson(accuracy, _effective_count(tested.rows, tested.weights))
    if not is_grouped(result):
        return by_row
    groups = _groups(result)
    right = tested.decisions == tested.truth
    (resampled,) = _resampled_means(groups, right, [tested.weights], result.recipe.seed)
    # Groups that all score alike leave the bootstrap with nothing to vary.
    alike = wilson(accuracy, _effective_count(groups, tested.weights))
    return _widest(by_row, _middle(resampled) or alike)


@per_run
def roc_interval(result: Result, label: int) -> Interval:
    """Undefined with under two rows on a side, or when the placements do not vary."""
    tested = result.predictions
    positive = tested.truth == label
    sides = [tested.weights * positive, tested.weights * ~positive]
    fewest = min(np.count_nonzero(np.bincount(tested.rows, side)) for side in sides)
    if fewest < 2 or not has_intervals(result):
        return UNDEFINED
    placements = _placements(tested, label, sides)
    area = float(np.average(placements, weights=sides[0]))
    variance = sum(_variance_of_mean(tested.rows, placements - area, side) for side in sides)
    if (reach := Z * math.sqrt(variance)) < 1e-12:
        return UNDEFINED
    interval = Interval(area - reach, area + reach)
    if is_grouped(result):
        # To first order, a resample moves the area as far as it moves both sides' placements.
        means = _resampled_means(_groups(result), placements, sides, result.recipe.seed)
        interval = _widest(interval, _middle(means[0] + means[1] - area) or UNDEFINED)
    return Interval(*np.clip(interval, 0, 1).tolist())


def _effective_count(unit: Ints, weights: Floats) -> float:
    """Kish's: the number of units if they weigh the same, and fewer if they do not."""
    totals = np.bincount(unit, weights / weights.max())
    return float(totals.sum() ** 2 / (totals @ totals))


def _placements(tested: Predictions, label: int, sides: list[Floats]) -> Floats:
    """For each row, the share of the other side that it is rightly ordered with. Ties are half."""
    rank = np.unique(tested.shares[:, label], return_inverse=True)[1]
    positives, negatives = (np.bincount(rank, side) / side.sum() for side in sides)
    positives_above = 1 - np.cumsum(positives) + positives / 2
    negatives_below = np.cumsum(negatives) - negatives / 2
    return np.where(tested.truth == label, negatives_below[rank], positives_above[rank])


def _variance_of_mean(rows: Ints, deviations: Floats, weights: Floats) -> float:
    """DeLong's term for one side, with a row's repeats taken together."""
    count = np.count_nonzero(np.bincount(rows, weights))
    influence = np.bincount(rows, deviations * weights / weights.sum())
    return float(influence @ influence * count / (count - 1))


def _groups(result: Result) -> Ints:
    """For each prediction, its group's number among the tested ones."""
    group = units(Sample.of(result.tested))[result.predictions.rows]
    return (np.cumsum(np.bincount(group) > 0) - 1)[group]


def _resampled_means(
    groups: Ints, values: Floats | Mask, weightings: list[Floats], seed: int
) -> list[Floats]:
    """For each weighting, the mean of the values in each resample of whole groups."""
    random, count = np.random.default_rng(seed), groups.max() + 1
    # Random bundles of groups are as independent as the groups, and bound the work.
    bundles = random.permutation(count)[groups] % MOST_BUNDLES
    count = min(count, MOST_BUNDLES)
    drawn = random.integers(count, size=(RESAMPLES, count))

    def sums(each: Floats) -> Floats:
        return np.bincount(bundles, each)[drawn].sum(axis=1)

    return [ratio(sums(values * weights), sums(weights)) for weights in weightings]


def _middle(resampled: Floats) -> Interval | None:
    low, high = np.nanquantile(resampled, [0.025, 0.975]).tolist()
    return Interval(low, high) if high - low > 1e-12 else None


def _widest(by_row: Interval, by_group: Interval) -> Interval:
    """Grouping the rows adds no knowledge, so it never narrows an interval."""
    return Interval(min(by_group.low, by_row.low), max(by_group.high, by_row.high))
