"""The penalised log loss that a calibration minimises."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.libraries import load_libraries

SLOPE_SPREAD_PENALTY = 10  # on one class's slope differing from the common one
MANY_CLASSES = 30  # from here single precision is used, in which exponentials are far quicker
NEWTON_STEPS = 10
CLOSE_ENOUGH = 1.0  # after a Newton step that gains less, the next would gain a hundredth of it


@dataclass(frozen=True)
class LossAt:
    """The loss at some parameters."""

    parameters: Floats
    probabilities: Floats  # classes × rows
    row_losses: Floats
    loss: float  # their sum, with the penalties


class VectorScalingLoss:
    """Of the softmax of (common slope + own slope) × evidence + intercept + Σ weight × signal.

    The parameters come in that order. Arrays are classes × rows, which is quick for few classes.
    """

    def __init__(
        self, evidence: Floats, signals: Floats, classes: Ints, weights: Floats, log_priors: Floats
    ) -> None:
        count, extra = len(log_priors), len(signals)
        self._classes, self._weights = classes, weights
        precision = np.float32 if count >= MANY_CLASSES else np.float64
        terms = [evidence, np.ones_like(evidence), *signals]
        self._terms: NDArray[np.floating] = np.stack(terms, axis=1, dtype=precision)
        self._weighted_terms = self._terms * weights.astype(precision)
        own_terms = self._weighted_terms[classes, :, np.arange(len(classes))]
        self._true_sums = np.column_stack([np.bincount(classes, own, count) for own in own_terms.T])
        self._to_terms = _parameters_to_terms(count, extra)
        self._true_cells = classes * len(classes) + np.arange(len(classes))
        self._neutral = np.concatenate([[1.0], np.zeros(count), log_priors, np.zeros(extra)])
        self._penalties = np.ones(len(self._neutral))
        self._penalties[1 : 1 + count] = SLOPE_SPREAD_PENALTY
        self._lowest = np.full(len(self._neutral), -np.inf)
        if extra:  # neither the model nor a signal may count against the class that it favours
            self._lowest[0] = self._lowest[-extra:] = 0

    def split(self, parameters: Floats) -> tuple[float, Floats, Floats, Floats]:
        """The common slope, the classes' own slopes, the intercepts and the signals' weights."""
        middle, end = 1 + len(self._terms), 1 + 2 * len(self._terms)
        return parameters[0], parameters[1:middle], parameters[middle:end], parameters[end:]

    def minimised(self) -> LossAt:
        """By L-BFGS, from the parameters that change nothing."""
        load_libraries("scipy.optimize")
        from scipy.optimize import Bounds, minimize

        # Steps are measured by each parameter's rough curvature, or a rare class converges late.
        units = (self._penalties + self._rough_curvatures()) ** -0.5

        def loss_and_gradient(steps: Floats) -> tuple[float, Floats]:
            here = self._at(self._neutral + steps * units)
            return here.loss, self._gradient(here) * units

        found = minimize(
            loss_and_gradient,
            np.zeros(len(units)),
            jac=True,
            method="L-BFGS-B",
            bounds=Bounds((self._lowest - self._neutral) / units, np.inf),
            options={"maxiter": 60, "gtol": 0.01},
        )
        return self._at(self._neutral + found.x * units)

    def refined(self, parameters: Floats) -> LossAt:
        """By Newton's method, which from nearby parameters takes a step or two."""
        here = self._at(parameters)
        for _ in range(NEWTON_STEPS):
            gradient = self._gradient(here)
            is_free = (here.parameters > self._lowest) | (gradient < 0)
            step = np.zeros(len(gradient))
            step[is_free] = np.linalg.solve(
                self._hessian(here)[is_free][:, is_free], gradient[is_free]
            )
            before, here = here, self._downhill(here, step)
            if before.loss - here.loss < CLOSE_ENOUGH:
                break
        return here

    def _downhill(self, here: LossAt, step: Floats) -> LossAt:
        """After the step, or as large a part of it as lowers the loss."""
        for part in 1, 1 / 4, 1 / 16:
            there = self._at(np.maximum(here.parameters - part * step, self._lowest))
            if there.loss <= here.loss:
                return there
        return here

    def _at(self, parameters: Floats) -> LossAt:
        coefficients = (self._to_terms @ parameters).astype(self._terms.dtype)
        scores = (coefficients[:, None] @ self._terms)[:, 0]
        scores -= scores.max(axis=0)  # a softmax in place, as new arrays take most of its time
        true_scores = scores.take(self._true_cells)
        probabilities = np.exp(scores, out=scores)
        totals = probabilities.sum(axis=0)
        probabilities /= totals
        row_losses = self._weights * (np.log(totals, dtype=float) - true_scores)
        penalty = self._penalties @ (parameters - self._neutral) ** 2 / 2
        return LossAt(parameters, probabilities, row_losses, float(row_losses.sum() + penalty))

    def _gradient(self, here: LossAt) -> Floats:
        expected_sums = (self._weighted_terms @ here.probabilities[:, :, None])[:, :, 0]
        by_term = (expected_sums - self._true_sums).ravel()
        by_parameter = by_term @ self._to_terms.reshape(len(by_term), -1)
        return by_parameter + self._penalties * (here.parameters - self._neutral)

    def _hessian(self, here: LossAt) -> Floats:
        """Each row's covariance, over the classes, of what the parameters multiply; summed."""
        to_terms = self._to_terms.reshape(-1, len(self._neutral))
        expected = self._terms * here.probabilities[:, None]
        squares = (expected * self._weights) @ self._terms.transpose(0, 2, 1)
        second_moments = to_terms.T @ (squares @ self._to_terms).reshape(to_terms.shape)
        means = to_terms.T @ expected.reshape(len(to_terms), -1)
        return second_moments - (means * self._weights) @ means.T + np.diag(self._penalties)

    def _rough_curvatures(self) -> Floats:
        count, terms, rows = self._terms.shape
        own_evidence = self._terms[:, 0].take(self._true_cells)
        own_squares = np.bincount(self._classes, self._weights * own_evidence**2, count)
        own_rows = np.bincount(self._classes, self._weights, count)
        of_signals = np.full(terms - 2, rows / 8)
        return np.concatenate([[own_squares.sum()], own_squares, own_rows, of_signals])


@cache
def _parameters_to_terms(classes: int, signals: int) -> Floats:
    """Classes × (evidence, 1, each signal) × parameters: 1 where the parameter multiplies it."""
    table = np.zeros((classes, 2 + signals, 1 + 2 * classes + signals))
    each = np.arange(classes)
    table[:, 0, 0] = 1
    table[each, 0, 1 + each] = 1
    table[each, 1, 1 + classes + each] = 1
    table[:, 2:, 1 + 2 * classes :] = np.eye(signals)
    return table
