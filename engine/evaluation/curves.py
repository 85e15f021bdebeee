"""One class against the rest, at every threshold on its share."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.arrays import Floats
from fitbench.engine.evaluation.predictions import Predictions


@dataclass(frozen=True)
class Curve:
    """The weight called positive when the share is at least each threshold, from infinity down."""

    thresholds: Floats
    true_positives: Floats
    false_positives: Floats

    @classmethod
    def of(cls, predictions: Predictions, label: int) -> "Curve":
        shares = predictions.shares[:, label]
        order = np.argsort(-shares)
        shares, weights = shares[order], predictions.weights[order]
        positive = predictions.truth[order] == label
        last_of_tie = np.flatnonzero(np.diff(shares, append=-np.inf))
        return cls(
            np.append(np.inf, shares[last_of_tie]),
            np.append(0, np.cumsum(weights * positive)[last_of_tie]),
            np.append(0, np.cumsum(weights * ~positive)[last_of_tie]),
        )

    @property
    def roc_area(self) -> float:
        pairs = self.true_positives[-1] * self.false_positives[-1]
        return np.trapezoid(self.true_positives, self.false_positives) / pairs if pairs else np.nan

    @property
    def prc_area(self) -> float:
        """Average precision."""
        gained, hits = np.diff(self.true_positives), self.true_positives[1:]
        rises = gained > 0
        precision = hits[rises] / (hits + self.false_positives[1:])[rises]
        return np.average(precision, weights=gained[rises]) if rises.any() else np.nan
