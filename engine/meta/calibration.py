"""Calibration: turning a model's probabilities into ones that come true on unseen rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, softmax
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split, inner_splits
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.model import Model
from fitbench.engine.meta.vector_scaling import VectorScalingLoss

INNER_FOLDS = 5
SHRINKAGES = 2.0, 8.0, 32.0  # the rows' worth of its parent that a tree's node may borrow
FLOOR = 0.01  # of a class's prior: a leaf that never saw the class is not infinitely sure
LIBRARIES = ("scipy.optimize",)


def evidence(shares: Floats, priors: Floats) -> Floats:
    """For each class, the log of how much likelier than its prior the model finds it."""
    return np.log((shares / np.where(priors > 0, priors, 1) + FLOOR) / (1 + FLOOR))


@stored("calibration")
@dataclass(frozen=True, eq=False)
class Calibration:
    """Vector scaling: a slope and an intercept on each class's `evidence`, then a softmax.

    Both are penalised towards changing nothing, so scarce data leaves the probabilities alone.
    Further *signals*, as an array of signals × rows × classes, may add to the scores. Each earns
    one weight, which is never negative.
    """

    priors: Floats
    slopes: Floats
    intercepts: Floats  # −inf for a class with no training row
    signal_weights: Floats = field(default_factory=lambda: np.empty(0))
    signal_means: Floats = field(default_factory=lambda: np.empty((0, 0)))  # signals × classes

    def neutral(self) -> "Calibration":
        """The one that leaves the model's probabilities alone, and heeds no signal."""
        with np.errstate(divide="ignore"):
            intercepts = np.log(self.priors)
        slopes, weights = np.ones(len(self.priors)), np.zeros(len(self.signal_weights))
        return replace(self, slopes=slopes, intercepts=intercepts, signal_weights=weights)

    def scores(self, shares: Floats) -> Floats:
        """The logs of the calibrated probabilities, up to a constant for each row."""
        return evidence(shares, self.priors) * self.slopes + self.intercepts

    def contributions(self, shares: Floats, signals: Floats) -> Floats:
        """Rows × parts × classes: the model's `scores`, then what each signal adds to them."""
        added = (signals - self.signal_means[:, None]) * self.signal_weights[:, None, None]
        return np.stack([self.scores(shares), *added], axis=1)

    def probabilities(self, shares: Floats) -> Floats:
        """The calibrated probabilities, if there are no signals."""
        return softmax(self.scores(shares))


@dataclass(frozen=True)
class CalibrationFit:
    """A calibration, and how well it fits the rows that it was made from."""

    calibration: Calibration
    loss: float  # summed log loss, with the penalties
    row_losses: Floats
    parameters: Floats  # as `VectorScalingLoss` orders them


class Calibrator:
    """Fits calibrations to the out-of-fold probabilities of some labelled rows."""

    def __init__(self, shares: Floats, rows: Sample) -> None:
        self._priors = rows.class_weights / rows.class_weights.sum()
        self._present = np.flatnonzero(self._priors)
        self._evidence = evidence(shares, self._priors).T[self._present]
        self._weights = rows.weights / rows.weights.mean()
        self._classes = np.searchsorted(self._present, rows.classes)

    def fit(
        self, signals: Floats | None = None, near: CalibrationFit | None = None
    ) -> CalibrationFit:
        """The best calibration. Starting `near` a like one is quicker, and a little rougher."""
        if signals is None:
            signals = np.empty((0, len(self._weights), len(self._priors)))
        standardised, means, spreads = self._standardised(signals)
        log_priors = np.log(self._priors[self._present])
        loss = VectorScalingLoss(
            self._evidence, standardised, self._classes, self._weights, log_priors
        )
        found = loss.refined(near.parameters) if near else loss.minimised()

        common_slope, own_slopes, own_intercepts, weights = loss.split(found.parameters)
        slopes, intercepts = np.zeros(len(self._priors)), np.full(len(self._priors), -np.inf)
        if common_slope < 0 and not len(signals):  # worse than useless, so the priors answer
            intercepts[self._present] = log_priors
        else:
            slopes[self._present] = common_slope + own_slopes
            intercepts[self._present] = own_intercepts
        calibration = Calibration(self._priors, slopes, intercepts, weights / spreads, means)
        return CalibrationFit(calibration, found.loss, found.row_losses, found.parameters)

    def _standardised(self, signals: Floats) -> tuple[Floats, Floats, Floats]:
        """So that two classes' difference has mean 0 and variance 1; and the means and spreads."""
        frequencies = self._weights / len(self._weights)
        means = frequencies @ signals
        centred = signals.transpose(0, 2, 1).take(self._present, axis=1)
        centred -= means[:, self._present, None]
        centred -= centred.mean(axis=1, keepdims=True)
        variances = (centred**2 @ frequencies).sum(axis=1) * 2 / max(len(self._present) - 1, 1)
        spreads = np.where(variances > 1e-12, np.sqrt(variances), np.inf)
        return centred / spreads[:, None, None], means, spreads


def inner_models(learner: Learner, rows: Sample, context: Context) -> Iterator[tuple[Split, Model]]:
    """Each inner fold of the labelled rows, with a model that has not seen its held-out ones."""
    for split in inner_splits(rows, INNER_FOLDS, context.seed):
        yield split, learner.fit(split.training, context.inner())


@dataclass(frozen=True)
class OutOfFold:
    """What inner models say of the rows that they did not see, and the calibration from that."""

    decisions: Ints
    shares: Floats  # at the best `shrinkage`, before calibration
    shrinkage: float
    calibration: Calibration

    @classmethod
    def of(cls, folds: Iterable[tuple[Split, Model]], rows: Sample) -> "OutOfFold":
        """Trees are tried at each of `SHRINKAGES`, without being grown again."""
        priors = rows.class_weights / rows.class_weights.sum()
        decisions = np.full(len(rows), priors.argmax())
        tried = np.tile(priors, (len(SHRINKAGES), len(rows), 1))
        can_shrink = False
        for split, model in folds:
            answer = model.predict(split.held_out)
            decisions[split.positions] = answer.decisions
            tried[:, split.positions] = answer.shares
            for shares, strength in zip(tried, SHRINKAGES, strict=True):
                shrunk = model.shrunk(strength)
                if shrunk is not model:
                    can_shrink = True
                    shares[split.positions] = shrunk.predict(split.held_out).shares
        fits = [Calibrator(each, rows).fit() for each in (tried if can_shrink else tried[:1])]
        best = int(np.argmin([fit.loss for fit in fits]))
        return cls(decisions, tried[best], SHRINKAGES[best], fits[best].calibration)
