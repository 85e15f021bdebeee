"""Cost-aware deciding: calibrate a learner's shares, then take the cheapest action."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import positions_by_fold, stratified_folds, without
from fitbench.engine.learners.base import UNCLASSIFIED, Description, Fit, Model, Prediction
from fitbench.engine.learners.encoded import softmax
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.majority import prior

INNER_FOLDS = 5
SMALLEST_SHARE = 0.01  # a leaf that never saw a class is not infinitely sure
_TIE = 1e-9


def cheapest(shares: Floats, costs: Floats) -> Ints:
    """The action of least expected cost. A tie goes to a label, the likeliest first."""
    expected = shares @ costs
    tied = expected[:, :-1] <= expected.min(axis=1, keepdims=True) + _TIE * costs.max()
    return np.where(tied.any(axis=1), np.where(tied, shares, -1).argmax(axis=1), UNCLASSIFIED)


def out_of_fold_shares(fit: Fit, sample: Sample, seed: int) -> Floats:
    """Each row's shares from a model that has seen neither it nor its group."""
    shares = np.tile(prior(sample), (len(sample), 1))
    for held_out in positions_by_fold(stratified_folds(sample, INNER_FOLDS, seed)):
        if len(held_out) < len(sample):
            shares[held_out] = fit(without(sample, held_out)).predict(sample.take(held_out)).shares
    return shares


def _scores(shares: Floats) -> Floats:
    return np.log(np.maximum(shares, SMALLEST_SHARE))


@dataclass(frozen=True)
class Calibration:
    """A logistic regression from the logs of a learner's shares to the true class."""

    weights: Floats
    intercepts: Floats

    @classmethod
    def fit(cls, shares: Floats, sample: Sample) -> "Calibration":
        """`sample` holds the labelled rows that the shares are for."""
        count, present = len(sample.labels), np.flatnonzero(sample.class_weights)
        weights, intercepts = np.zeros((count, count)), np.full(count, -np.inf)
        intercepts[present] = 0
        if len(present) > 1:
            Logistic().warm_up()
            from sklearn.linear_model import LogisticRegression

            # More classes bring classes² weights, which a loose penalty would overfit.
            solver = LogisticRegression(C=100 if len(present) == 2 else 0.1, max_iter=300)
            solver.fit(_scores(shares), sample.classes, sample.weights / sample.weights.mean())
            fitted = present[-len(solver.intercept_) :]  # of two classes, only the second
            weights[:, fitted], intercepts[fitted] = solver.coef_.T, solver.intercept_
        return cls(weights, intercepts)

    def probabilities(self, shares: Floats) -> Floats:
        return softmax(_scores(shares) @ self.weights + self.intercepts)


@dataclass(frozen=True)
class CostAwareModel(Model):
    base: Model
    calibration: Calibration
    costs: Floats

    @classmethod
    def fit(cls, fit: Fit, sample: Sample, costs: Floats, seed: int) -> "CostAwareModel":
        rows = sample.labelled()
        return cls(fit(sample), Calibration.fit(out_of_fold_shares(fit, rows, seed), rows), costs)

    def predict(self, sample: Sample) -> Prediction:
        shares = self.calibration.probabilities(self.base.predict(sample).shares)
        return Prediction(shares, cheapest(shares, self.costs))

    def choices(self) -> dict[str, str]:
        return self.base.choices()

    def describe(self) -> Description:
        return self.base.describe().adding(
            f"Its shares are calibrated on {INNER_FOLDS} inner folds, and each row gets the "
            "cheapest action, which may differ from the model's own answer."
        )
