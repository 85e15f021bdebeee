"""Scores of pooled predictions. Counts are sums of row weights, and NaN is undefined."""

from functools import cached_property
from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.metrics.curves import Curve
from fitbench.engine.metrics.predictions import Predictions

LEAST_PROBABILITY = 1e-6  # in the log loss, or one sure mistake would make it infinite


def log_loss(of_truth: Floats, weights: Floats) -> float:
    """The weighted mean of −ln(p), given the probability that each row's true class got."""
    return float(weights @ -np.log(of_truth.clip(min=LEAST_PROBABILITY)) / weights.sum())


def ratio(top: Any, bottom: Any) -> Any:
    """Divide numbers or arrays, giving NaN where the divisor is 0."""
    return top / np.where(bottom == 0, np.nan, bottom)


class Scores:
    """The confusion matrix of some predictions, and every score that follows from them.

    Arrays have one entry for each class, set against the rest. Unclassified rows count in every
    rate: they are neither right nor called anything. `areas_withheld` is the reason, if there is
    one, why the ROC and PRC areas would mislead; they are then NaN.
    """

    def __init__(self, predictions: Predictions, areas_withheld: str = "") -> None:
        self.predictions = predictions
        self.areas_withheld = areas_withheld
        classes = self.classes = predictions.shares.shape[1]
        cells = predictions.truth * (classes + 1) + predictions.decisions % (classes + 1)
        counts = np.bincount(cells, predictions.weights, classes * (classes + 1)).astype(float)
        self.actions: Floats = counts.reshape(classes, -1)  # the last column is "unclassified"
        self.confusion: Floats = self.actions[:, :-1]
        self.actual: Floats = self.actions.sum(axis=1)
        self.predicted: Floats = self.confusion.sum(axis=0)
        self.hits: Floats = self.confusion.diagonal()
        self.total = float(self.actual.sum())
        self.correct = float(self.hits.sum())
        self.unclassified = float(self.actions[:, -1].sum())
        self.incorrect = float((self.predicted - self.hits).sum())

    @property
    def accuracy(self) -> float:
        """The fraction of the rows that are rightly classified."""
        return ratio(self.correct, self.total)

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the training rows' heaviest class."""
        tested = self.predictions
        return ratio(tested.weights @ (tested.majority == tested.truth), self.total)

    def total_cost(self, costs: Floats) -> float:
        """TC: 100 × the mean cost of a row."""
        return 100 * ratio((self.actions * costs).sum(), self.total)

    def mistakes(self, positive: int) -> tuple[float, float, float]:
        """False positives, false negatives and unclassified rows."""
        false_positives = self.predicted[positive] - self.hits[positive]
        false_negatives = self.confusion[positive].sum() - self.hits[positive]
        return false_positives, false_negatives, self.unclassified

    @property
    def kappa(self) -> float:
        """Cohen's kappa: 0 for the agreement that chance gives, and 1 at best."""
        chance = float(self.actual @ self.predicted) / self.total**2
        return (self.accuracy - chance) / (1 - chance) if chance < 1 else 1.0

    @cached_property
    def _errors(self) -> Floats:
        """Rows: the model and the prior. Columns: mean absolute and mean squared error."""
        tested = self.predictions
        misses = tested.shares.copy()
        misses[np.arange(len(tested)), tested.truth] -= 1
        np.abs(misses, out=misses)
        per_row = np.column_stack([misses.sum(axis=1), np.einsum("ij,ij->i", misses, misses)])
        sums = np.array([tested.weights @ per_row, tested.weights @ tested.prior_errors])
        return sums / (self.total * self.classes)

    @property
    def mae(self) -> float:
        """The mean absolute error of the probabilities."""
        return self._errors[0, 0]

    @property
    def rmse(self) -> float:
        """The root mean squared error of the probabilities."""
        return np.sqrt(self._errors[0, 1])

    @property
    def rae(self) -> float:
        """`mae` as a percentage of what the training rows' class frequencies would give."""
        return 100 * ratio(*self._errors[:, 0])

    @property
    def rrse(self) -> float:
        """`rmse` as a percentage of what the training rows' class frequencies would give."""
        return 100 * np.sqrt(ratio(*self._errors[:, 1]))

    @property
    def log_loss(self) -> float:
        """The mean of −ln(the true class's probability): 0 at best, and large for sure mistakes."""
        tested = self.predictions
        if not self.total:
            return np.nan
        return log_loss(tested.shares[np.arange(len(tested)), tested.truth], tested.weights)

    @property
    def brier(self) -> float:
        """The Brier score: a row's squared errors of probability, summed over the classes.

        Of two classes only one counts, as is usual, so that the score runs from 0 to 1.
        """
        return self._errors[0, 1] * (self.classes if self.classes > 2 else 1)

    @property
    def recall(self) -> Floats:
        """The fraction of each class's rows that are found; also called sensitivity."""
        return ratio(self.hits, self.actual)

    @property
    def precision(self) -> Floats:
        """The fraction of the rows called each class that really are it."""
        return ratio(self.hits, self.predicted)

    @property
    def fp_rate(self) -> Floats:
        """The fraction of the other rows that are wrongly called each class."""
        return ratio(self.predicted - self.hits, self.total - self.actual)

    def f_measure(self, beta: float = 1.0) -> Floats:
        """The harmonic mean of precision and recall, with recall weighing `beta` times as much."""
        score = ratio((1 + beta**2) * self.hits, beta**2 * self.actual + self.predicted)
        return np.where(np.isnan(self.precision + self.recall), np.nan, score)

    @property
    def mcc(self) -> Floats:
        """Matthews' correlation between being called each class and being it."""
        not_called = self.predicted.sum() - self.predicted + self.unclassified
        spread = self.actual * (self.total - self.actual) * self.predicted * not_called
        return ratio(self.hits * self.total - self.actual * self.predicted, np.sqrt(spread))

    def curve(self, label: int) -> Curve:
        """One class's curve, which has no points and no areas if those are withheld."""
        return Curve.empty() if self.areas_withheld else Curve.of(self.predictions, label)

    @cached_property
    def _areas(self) -> Floats:
        curves = (self.curve(label) for label in range(self.classes))
        return np.array([(curve.roc_area, curve.prc_area) for curve in curves]).T

    @property
    def roc_area(self) -> Floats:
        """The area under each class's ROC curve."""
        return self._areas[0]

    @property
    def prc_area(self) -> Floats:
        """The area under each class's precision-recall curve."""
        return self._areas[1]

    def weighted(self, per_class: Floats) -> float:
        """The average by true class size, over the classes that have rows."""
        present = self.actual > 0
        return float(per_class[present] @ self.actual[present]) / self.total
