"""One class against the rest, at every threshold on its probability."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.metrics.predictions import Predictions

Line = tuple[Floats, Floats]
"""The x and y of points to draw."""

RESOLUTION = 1 / 400  # about a pixel of a plot


@dataclass(frozen=True)
class Curve:
    """The weight whose probability is at least each threshold, from infinity down."""

    thresholds: Floats
    true_positives: Floats
    false_positives: Floats

    @classmethod
    def of(cls, predictions: Predictions, label: int) -> "Curve":
        """The curve of this class against the rest."""
        order = np.argsort(-predictions.shares[:, label])
        probabilities = predictions.shares[order, label]
        weights = predictions.weights[order]
        positive = predictions.truth[order] == label
        last_of_tie = np.flatnonzero(np.diff(probabilities, append=-np.inf))
        return cls(
            np.append(np.inf, probabilities[last_of_tie]),
            np.append(0, np.cumsum(weights * positive)[last_of_tie]),
            np.append(0, np.cumsum(weights * ~positive)[last_of_tie]),
        )

    @classmethod
    def empty(cls) -> "Curve":
        """The curve of no rows: nothing to draw, and undefined areas."""
        return cls(np.array([np.inf]), np.zeros(1), np.zeros(1))

    @property
    def roc_area(self) -> float:
        """The chance that a row of the class ranks above another row. Ties count half."""
        pairs = self.true_positives[-1] * self.false_positives[-1]
        return np.trapezoid(self.true_positives, self.false_positives) / pairs if pairs else np.nan

    @property
    def prc_area(self) -> float:
        """Average precision."""
        gained, hits = np.diff(self.true_positives), self.true_positives[1:]
        rises = gained > 0
        precision = hits[rises] / (hits + self.false_positives[1:])[rises]
        return np.average(precision, weights=gained[rises]) if rises.any() else np.nan

    def roc_line(self) -> Line:
        """The false and the true positive rates. Empty unless both sides have rows."""
        hits, false_alarms = self.true_positives, self.false_positives
        if not hits[-1] or not false_alarms[-1]:
            return np.empty(0), np.empty(0)
        return thinned(false_alarms / false_alarms[-1], hits / hits[-1])

    def precision_recall_line(self) -> Line:
        """In steps, whose area is `prc_area`: a slope would promise more than a threshold gives."""
        if not self.true_positives[-1]:
            return np.empty(0), np.empty(0)
        rises = np.flatnonzero(np.diff(self.true_positives) > 0) + 1
        hits = self.true_positives[rises]
        recall = np.append(0, hits / self.true_positives[-1])
        precision = hits / (hits + self.false_positives[rises])
        return thinned(recall.repeat(2)[1:-1], precision.repeat(2))

    def gain(self, taken: Floats) -> Floats:
        """The fraction of the class that lies in each fraction of the rows, the likeliest first."""
        called = self.true_positives + self.false_positives
        return np.interp(taken, called / called[-1], self.true_positives / self.true_positives[-1])

    def net_benefit(self, thresholds: Floats) -> Floats:
        """Per row: the true positives, less the false ones weighted by each threshold's odds."""
        last = np.searchsorted(-self.thresholds, -thresholds, side="right") - 1
        harm = self.false_positives[last] * thresholds / (1 - thresholds)
        total = self.true_positives[-1] + self.false_positives[-1]
        return (self.true_positives[last] - harm) / total


def thinned(x: Floats, y: Floats) -> Line:
    """Without the points that stray less than `RESOLUTION` from the line through the rest."""
    travelled = np.cumsum(np.abs(np.diff(x, prepend=0)) + np.abs(np.diff(y, prepend=0)))
    stretch = np.floor(travelled / RESOLUTION)
    first, last = np.diff(stretch, prepend=-1) > 0, np.diff(stretch, append=np.inf) > 0
    return x[first | last], y[first | last]
