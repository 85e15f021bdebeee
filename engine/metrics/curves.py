"""One class against the rest, at every threshold on its share."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.metrics.predictions import Predictions

Line = tuple[Floats, Floats]
"""The x and y of points to draw."""

RESOLUTION = 1 / 400  # about a pixel of a plot
CALIBRATION_BINS = 10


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

    def roc_line(self) -> Line:
        hits, false_alarms = self.true_positives, self.false_positives
        if not hits[-1] or not false_alarms[-1]:
            return np.empty(0), np.empty(0)
        return thinned(false_alarms / false_alarms[-1], hits / hits[-1])

    def precision_recall_line(self) -> Line:
        """In steps, whose area is `prc_area`: a slope would promise more than a threshold gives."""
        rises = np.flatnonzero(np.diff(self.true_positives) > 0) + 1
        hits = self.true_positives[rises]
        recall = np.append(0, hits / self.true_positives[-1])
        precision = hits / (hits + self.false_positives[rises])
        return thinned(recall.repeat(2)[1:-1], precision.repeat(2))


def thinned(x: Floats, y: Floats) -> Line:
    """Without the points that stray less than `RESOLUTION` from the line through the rest."""
    travelled = np.cumsum(np.abs(np.diff(x, prepend=0)) + np.abs(np.diff(y, prepend=0)))
    stretch = np.floor(travelled / RESOLUTION)
    first, last = np.diff(stretch, prepend=-1) > 0, np.diff(stretch, append=np.inf) > 0
    return x[first | last], y[first | last]


def calibration(predictions: Predictions, label: int) -> tuple[Floats, Floats, Floats]:
    """For each band of shares with rows: their mean share, the class's frequency, their weight."""
    shares, weights = predictions.shares[:, label], predictions.weights
    band = np.minimum(shares * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.intp)
    totals = np.bincount(band, weights)
    filled = totals > 0
    promised, found = (
        np.bincount(band, weights * each)[filled] / totals[filled]
        for each in (shares, predictions.truth == label)
    )
    return promised, found, totals[filled] / totals.sum()
