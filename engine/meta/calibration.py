"""Calibration: turning a model's probabilities into ones that come true on unseen rows."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, softmax
from fitbench.engine.core.libraries import load_libraries
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split, inner_splits
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.model import Model

INNER_FOLDS = 5
SHRINKAGES = 2.0, 8.0, 32.0  # the rows' worth of its parent that a tree's node may borrow
FLOOR = 0.01  # of a class's prior: a leaf that never saw the class is not infinitely sure
SLOPE_SPREAD_PENALTY = 10  # on one class's slope differing from the common one
LIBRARIES = ("scipy.optimize",)


def evidence(shares: Floats, priors: Floats) -> Floats:
    """For each class, the log of how much likelier than its prior the model finds it."""
    return np.log((shares / np.where(priors > 0, priors, 1) + FLOOR) / (1 + FLOOR))


@stored("calibration")
@dataclass(frozen=True, eq=False)
class Calibration:
    """Vector scaling: a slope and an intercept on each class's `evidence`, then a softmax.

    Both are penalised towards changing nothing, so scarce data leaves the probabilities alone.
    """

    priors: Floats
    slopes: Floats
    intercepts: Floats  # −inf for a class with no training row

    @classmethod
    def fit(cls, shares: Floats, rows: Sample) -> tuple["Calibration", float]:
        """From out-of-fold probabilities of labelled rows. Also gives the penalised log loss."""
        priors = rows.class_weights / rows.class_weights.sum()
        present = np.flatnonzero(priors)
        found, loss = _minimise(
            evidence(shares, priors)[:, present],
            np.searchsorted(present, rows.classes),
            rows.weights / rows.weights.mean(),
            np.log(priors[present]),
        )
        common_slope, (own_slopes, own_intercepts) = found[0], found[1:].reshape(2, -1)
        slopes, intercepts = np.zeros(len(priors)), np.full(len(priors), -np.inf)
        if common_slope < 0:  # the model is worse than useless, so the priors answer
            intercepts[present] = np.log(priors[present])
        else:
            slopes[present] = common_slope + own_slopes
            intercepts[present] = own_intercepts
        return cls(priors, slopes, intercepts), loss

    def scores(self, shares: Floats) -> Floats:
        """The logs of the calibrated probabilities, up to a constant for each row."""
        return evidence(shares, self.priors) * self.slopes + self.intercepts

    def probabilities(self, shares: Floats) -> Floats:
        """The calibrated probabilities."""
        return softmax(self.scores(shares))


def _minimise(
    scores: Floats, classes: Ints, weights: Floats, log_priors: Floats
) -> tuple[Floats, float]:
    """The common slope, then each class's own addition to it, then the intercepts; and the loss."""
    load_libraries(*LIBRARIES)
    from scipy.optimize import minimize

    count, each_row = len(log_priors), np.arange(len(classes))
    start = np.concatenate([[1.0], np.zeros(count), log_priors])
    penalties = np.concatenate([[1.0], np.full(count, SLOPE_SPREAD_PENALTY), np.ones(count)])
    # Steps are measured by each parameter's rough curvature, or a rare class would converge late.
    own_rows = np.bincount(classes, weights, count)
    own_squares = np.bincount(classes, weights * scores[each_row, classes] ** 2, count)
    units = (penalties + np.concatenate([[own_squares.sum()], own_squares, own_rows])) ** -0.5

    def loss_and_gradient(steps: Floats) -> tuple[float, Floats]:
        moves = steps * units
        slopes, intercepts = (start + moves)[1:].reshape(2, -1)
        errors = softmax(scores * (1 + moves[0] + slopes) + intercepts)
        loss = -weights @ np.log(errors[each_row, classes] + 1e-300) + penalties @ moves**2 / 2
        errors[each_row, classes] -= 1
        by_slope = weights @ (errors * scores)
        gradient = np.concatenate([[by_slope.sum()], by_slope, weights @ errors])
        return loss, (gradient + penalties * moves) * units

    options = {"maxiter": 60, "gtol": 0.01}
    found = minimize(loss_and_gradient, 0 * start, jac=True, method="L-BFGS-B", options=options)
    return start + found.x * units, float(found.fun)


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
        fits = [Calibration.fit(shares, rows) for shares in (tried if can_shrink else tried[:1])]
        best = int(np.argmin([loss for _, loss in fits]))
        return cls(decisions, tried[best], SHRINKAGES[best], fits[best][0])
