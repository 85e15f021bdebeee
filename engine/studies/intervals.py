"""95% intervals for a run's scores. They rest on distinct rows, so repeats never narrow them.

benchmarks/interval_coverage.py measures how often they hold the true score.
"""

import math
from typing import NamedTuple

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.core.cache import per_run
from fitbench.engine.data.evaluation_methods import (
    CrossValidation,
    LeaveOneOut,
    PercentageSplit,
    is_repeated_split,
)
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import units
from fitbench.engine.metrics.calibration_scores import (
    Coefficient,
    calibration_intercept,
    calibration_slope,
)
from fitbench.engine.metrics.predictions import UNCLASSIFIED, Predictions
from fitbench.engine.metrics.scores import ratio
from fitbench.engine.metrics.thresholds import OperatingPoint
from fitbench.engine.result import Result

Z = 1.959964
RESAMPLES = 2000
MOST_BUNDLES = 500


class Interval(NamedTuple):
    """The ends of a confidence interval. Both are NaN where none can be given."""

    low: float
    high: float


UNDEFINED = Interval(math.nan, math.nan)


def wilson(rate: float, count: float) -> Interval:
    """Wilson's 95% interval for a rate seen in this many independent trials."""
    centre = rate + Z**2 / (2 * count)
    reach = Z * math.sqrt(max(rate * (1 - rate), 0) / count + Z**2 / (4 * count**2))
    return Interval((centre - reach) / (1 + Z**2 / count), (centre + reach) / (1 + Z**2 / count))


def newcombe(area: float, positives: float, negatives: float, inflation: float = 1.0) -> Interval:
    """Newcombe's (2006) score interval for a ROC area, which needs only the sides' sizes.

    It holds each area from which the one seen is within 1.96 of Hanley and McNeil's standard
    errors. `inflation` multiplies their variance.
    """
    true = np.linspace(0, 1, 10_001)
    others = (positives + negatives) / 2 - 1
    shared = others * ((1 - true) / (2 - true) + true / (1 + true))
    variance = true * (1 - true) * (1 + shared) / (positives * negatives)
    held = np.append(true[(true - area) ** 2 <= Z**2 * inflation * variance], area)
    return Interval(float(held.min()), float(held.max()))


def has_intervals(result: Result) -> bool:
    """Not on the training set, whose scores estimate nothing about new rows."""
    return not result.is_on_training


def is_grouped(result: Result) -> bool:
    """Whether the tested rows come in groups, such as a patient's visits or a row's copies."""
    return result.tested.families is not None


def variance_inflation(result: Result) -> float:
    """How many times the variance for independent test rows a cross-validated score has.

    The folds' models share training rows, so their errors go together. Nadeau and Bengio (2003)
    allow for that by taking 1/k + 1/(k − 1) of a fold's variance in place of 1/k. Repeats see the
    same rows again, and earn nothing. With one tested model, this is 1.
    """
    test = result.recipe.test
    if not isinstance(test, CrossValidation | LeaveOneOut) and not is_repeated_split(test):
        return 1.0
    if is_grouped(result):
        return 3.0  # the most that it can be: less covered too seldom with a few dozen groups
    if isinstance(test, LeaveOneOut):
        return 2.0  # the limit for many folds
    if isinstance(test, CrossValidation):
        return 1 + test.folds / (test.folds - 1)
    # The same term, 1 / training rows, is added to the variance for the distinct tested rows.
    assert isinstance(test, PercentageSplit)
    training_rows = len(result.table) * test.percent / 100
    tested = result.predictions
    return 1 + _effective_count(tested.rows, np.ones(len(tested))) / training_rows


@per_run
def accuracy_interval(result: Result) -> Interval:
    """Wilson's interval for the accuracy, or the groups' bootstrap if that is wider."""
    tested = result.predictions
    return _rate_interval(result, tested.decisions == tested.truth, tested.weights)


@per_run
def rate_intervals(result: Result, label: int) -> tuple[Interval, ...]:
    """For one class's sensitivity, specificity, and positive and negative predictive values.

    Each is made like the accuracy's, from the rows that it is a rate of.
    """
    tested = result.predictions
    is_positive, called_positive = tested.truth == label, tested.decisions == label
    called_negative = ~called_positive & (tested.decisions != UNCLASSIFIED)
    right = np.where(is_positive, called_positive, called_negative)
    among = is_positive, ~is_positive, called_positive, called_negative
    return tuple(_rate_interval(result, right, tested.weights * rows) for rows in among)


def _rate_interval(result: Result, right: Mask, weights: Floats) -> Interval:
    if not has_intervals(result) or not weights.any():
        return UNDEFINED
    rate, inflation = float(np.average(right, weights=weights)), variance_inflation(result)
    by_row = wilson(rate, _effective_count(result.predictions.rows, weights) / inflation)
    if not is_grouped(result):
        return _widest(by_row)
    groups = _groups(result)
    (resampled,) = _resampled_means(groups, right, [weights], result.recipe.seed)
    by_group = _middle(resampled, rate, inflation)
    if by_group is None:  # groups that all score alike leave the bootstrap with nothing to vary
        by_group = wilson(rate, _effective_count(groups, weights) / inflation)
    return _widest(by_row, by_group)


class Estimate(NamedTuple):
    """A figure with its interval. The value is NaN if it is undefined."""

    value: float
    interval: Interval


def rate_estimates(result: Result) -> dict[str, Estimate]:
    """The positive class's four rates, by their names in `OperatingPoint`."""
    point = OperatingPoint.of(result.scores, result.positive, result.costs)
    names = "sensitivity", "specificity", "positive_predictive_value", "negative_predictive_value"
    intervals = zip(names, rate_intervals(result, result.positive), strict=True)
    return {name: Estimate(getattr(point, name), interval) for name, interval in intervals}


@per_run
def calibration_estimates(result: Result, label: int) -> tuple[Estimate, Estimate]:
    """One class's calibration slope and intercept, with robust intervals.

    The slope is withheld when the areas are, since it has the same bias.
    """
    tested = result.predictions
    slope = None if result.scores.areas_withheld else calibration_slope(tested, label)
    return _robust(result, slope), _robust(result, calibration_intercept(tested, label))


def _robust(result: Result, coefficient: Coefficient | None) -> Estimate:
    """With the sandwich variance. Groups count as wholes if that gives the wider interval."""
    if coefficient is None:
        return Estimate(math.nan, UNDEFINED)
    value, influence = coefficient
    if not has_intervals(result):
        return Estimate(value, UNDEFINED)
    sums = [np.bincount(unit, influence) for unit in (result.predictions.rows, _groups(result))]
    reach = Z * math.sqrt(max(each @ each for each in sums) * variance_inflation(result))
    return Estimate(value, Interval(value - reach, value + reach))


@per_run
def roc_interval(result: Result, label: int) -> Interval:
    """DeLong's interval for one class's ROC area, widened to take in any others that apply.

    Those are Newcombe's after cross-validation, and the bootstrap's for groups.
    Undefined if the area is withheld, a side has under two rows, or the placements do not vary.
    """
    if result.scores.areas_withheld or not has_intervals(result):
        return UNDEFINED
    tested = result.predictions
    positive = tested.truth == label
    sides = [tested.weights * positive, tested.weights * ~positive]
    fewest = min(np.count_nonzero(np.bincount(tested.rows, side)) for side in sides)
    if fewest < 2:
        return UNDEFINED
    placements = _placements(tested, label, sides)
    area = float(np.average(placements, weights=sides[0]))
    variance = sum(_variance_of_mean(tested.rows, placements - area, side) for side in sides)
    inflation = variance_inflation(result)
    reach = Z * math.sqrt(variance * inflation)
    if reach < 1e-12:
        return UNDEFINED
    interval = Interval(area - reach, area + reach)
    if inflation > 1:
        # DeLong's variance collapses when a rare class's few rows tie, as in a small tree.
        positives, negatives = (_effective_count(tested.rows, side) for side in sides)
        interval = _widest(interval, newcombe(area, positives, negatives, inflation))
    if not is_grouped(result):
        return _widest(interval)
    # To first order, a resample moves the area as far as it moves both sides' placements.
    means = _resampled_means(_groups(result), placements, sides, result.recipe.seed)
    by_group = _middle(means[0] + means[1] - area, area, inflation)
    return UNDEFINED if by_group is None else _widest(interval, by_group)


def _effective_count(unit: Ints, weights: Floats) -> float:
    """Kish's: the number of units if they weigh the same, and fewer if they do not."""
    totals = np.bincount(unit, weights / weights.max())
    return float(totals.sum() ** 2 / (totals @ totals))


def _placements(tested: Predictions, label: int, sides: list[Floats]) -> Floats:
    """For each row, the part of the other side that it is rightly ordered with. Ties are half."""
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


def _middle(resampled: Floats, score: float, inflation: float) -> Interval | None:
    """The middle 95% of the resamples, spread further from the score. None if they do not vary."""
    deviations = np.nanquantile(resampled, [0.025, 0.975]) - score
    low, high = (score + deviations * math.sqrt(inflation)).tolist()
    return Interval(low, high) if high - low > 1e-12 else None


def _widest(*intervals: Interval) -> Interval:
    """What spans them all, within 0 and 1: grouping adds no knowledge, so it never narrows one."""
    low = min(interval.low for interval in intervals)
    high = max(interval.high for interval in intervals)
    return Interval(max(low, 0.0), min(high, 1.0))
