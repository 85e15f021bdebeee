"""What would follow from answering one class whenever its share reaches a threshold."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.metrics.scores import ratio

STEPS = 1000
THRESHOLDS = np.arange(STEPS + 1) / STEPS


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
        truth, weights, shares = predictions.truth, predictions.weights, predictions.shares
        reached = np.searchsorted(THRESHOLDS, shares[:, label], side="right") - 1

        def called(each: Floats) -> Floats:
            return np.cumsum(np.bincount(reached, each, STEPS + 1)[::-1], dtype=float)[::-1]

        def passed_over(each: Floats) -> Floats:
            return np.append(0, np.cumsum(np.bincount(reached, each, STEPS + 1))[:-1])

        positives, negatives = weights * (truth == label), weights * (truth != label)
        tp, fn = called(positives), passed_over(positives)
        fp, tn = called(negatives), passed_over(negatives)
        other = np.where(np.arange(shares.shape[1]) == label, -1, shares).argmax(axis=1)
        cost = called(weights * costs[truth, label]) + passed_over(weights * costs[truth, other])
        return cls(
            ratio(tp, tp + fn),
            ratio(tn, tn + fp),
            ratio(tp, tp + fp),
            ratio(tn, tn + fn),
            100 * cost / weights.sum(),
        )

    @property
    def cheapest(self) -> int:
        """The step of least cost; of equals, the middle one."""
        steps = np.flatnonzero(np.isclose(self.total_cost, self.total_cost.min(), 1e-12, 0))
        return int(steps[len(steps) // 2])
