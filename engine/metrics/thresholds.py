"""How a run's decisions about one class score, and how a threshold on its probability would."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.metrics.scores import Scores, ratio


def _thresholds() -> Floats:
    """Steps of 0.001, and three significant digits from there to a millionth from either end."""
    small = np.outer(10.0 ** np.arange(-8, -3), np.arange(100, 1000)).ravel()
    even = np.arange(1001) / 1000
    return np.unique(np.concatenate([small, even, 1 - small]).round(8))


THRESHOLDS = _thresholds()


def nearest_step(threshold: float) -> int:
    """The position in `THRESHOLDS` that is closest to this probability."""
    return int(np.abs(THRESHOLDS - threshold).argmin())


@dataclass(frozen=True)
class OperatingPoint:
    """The rates of one way of deciding between a class and the rest, and its total cost."""

    sensitivity: float
    specificity: float
    positive_predictive_value: float
    negative_predictive_value: float
    total_cost: float
    unclassified: float = 0.0  # these rows count against both sensitivity and specificity
    false_positive_rate: float = np.nan

    @classmethod
    def of(cls, scores: Scores, label: int, costs: Floats) -> "OperatingPoint":
        """That of the decisions really made, from the confusion matrix."""
        others = np.arange(scores.classes) != label
        true_negatives = scores.confusion[others][:, others].sum()
        return cls(
            sensitivity=scores.recall[label],
            specificity=ratio(true_negatives, scores.actual[others].sum()),
            positive_predictive_value=scores.precision[label],
            negative_predictive_value=ratio(true_negatives, scores.predicted[others].sum()),
            total_cost=scores.total_cost(costs),
            unclassified=scores.unclassified / scores.total,
            false_positive_rate=scores.fp_rate[label],
        )

    @property
    def rates(self) -> dict[str, float]:
        """The four rates of a diagnostic test, by their titles."""
        return {
            "Sensitivity": self.sensitivity,
            "Specificity": self.specificity,
            "Positive predictive value": self.positive_predictive_value,
            "Negative predictive value": self.negative_predictive_value,
        }


@dataclass(frozen=True)
class Sweep:
    """Each figure at each of `THRESHOLDS`. A row below it gets the likeliest other class."""

    sensitivity: Floats
    specificity: Floats
    positive_predictive_value: Floats
    negative_predictive_value: Floats
    total_cost: Floats

    @classmethod
    def of(cls, predictions: Predictions, label: int, costs: Floats) -> "Sweep":
        """Answer this class whenever its probability is at least the threshold."""
        truth, weights, probabilities = predictions.truth, predictions.weights, predictions.shares
        reached = np.searchsorted(THRESHOLDS, probabilities[:, label], side="right") - 1

        def called(each: Floats) -> Floats:
            by_step = np.bincount(reached, each, len(THRESHOLDS))
            return np.cumsum(by_step[::-1], dtype=float)[::-1]

        def passed_over(each: Floats) -> Floats:
            by_step = np.bincount(reached, each, len(THRESHOLDS))
            return np.append(0, np.cumsum(by_step)[:-1])

        positives, negatives = weights * (truth == label), weights * (truth != label)
        tp, fn = called(positives), passed_over(positives)
        fp, tn = called(negatives), passed_over(negatives)
        is_label = np.arange(probabilities.shape[1]) == label
        other = np.where(is_label, -1, probabilities).argmax(axis=1)
        cost = called(weights * costs[truth, label]) + passed_over(weights * costs[truth, other])
        return cls(
            ratio(tp, tp + fn),
            ratio(tn, tn + fp),
            ratio(tp, tp + fp),
            ratio(tn, tn + fn),
            100 * cost / weights.sum(),
        )

    def at(self, step: int) -> OperatingPoint:
        """The figures at one of `THRESHOLDS`."""
        return OperatingPoint(
            self.sensitivity[step],
            self.specificity[step],
            self.positive_predictive_value[step],
            self.negative_predictive_value[step],
            self.total_cost[step],
            false_positive_rate=1 - self.specificity[step],
        )

    @property
    def cheapest(self) -> int:
        """The step of least cost; of equals, the one in the middle of their thresholds."""
        steps = np.flatnonzero(np.isclose(self.total_cost, self.total_cost.min(), 1e-12, 0))
        middle = (THRESHOLDS[steps[0]] + THRESHOLDS[steps[-1]]) / 2
        return _closest(steps, middle)

    def most_like(self, point: OperatingPoint) -> int:
        """The step whose rates are closest to the point's; of equals, the one nearest to 0.5."""
        gaps = [
            self.sensitivity - point.sensitivity,
            1 - self.specificity - point.false_positive_rate,
        ]
        distance = np.nansum(np.abs(gaps), axis=0)
        return _closest(np.flatnonzero(distance <= distance.min() + 1e-12), 0.5)


def _closest(steps: Ints, threshold: float) -> int:
    return int(steps[np.abs(THRESHOLDS[steps] - threshold).argmin()])


def threshold_for_sensitivity(probabilities: Floats, weights: Floats, target: float) -> float:
    """The highest threshold that finds this fraction of some positive rows, and of new ones.

    A new row falls below the k-th lowest of n with a chance of k/(n + 1), not (k − 1)/n.
    Without any rows, only 0 is sure to meet the target.
    """
    if not len(probabilities):
        return 0.0
    order = np.argsort(probabilities)
    up_to, total = np.cumsum(weights[order]), weights.sum()
    may_miss = 1 - target + 1e-12
    meets_here = up_to - weights[order] <= may_miss * total
    meets_on_new_rows = up_to <= may_miss * (total + weights.mean())
    place = np.flatnonzero(meets_here & meets_on_new_rows).max(initial=0)
    return float(probabilities[order[place]])
