"""Logistic regression by maximum likelihood, with the standard errors that a paper reports."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.core.cancelling import check_cancelled

_MOST_STEPS = 50
_WORST_CONDITION = 1e12


class CollinearError(Exception):
    """Some columns follow from the others. `columns` are those involved."""

    def __init__(self, columns: Ints) -> None:
        self.columns = columns


class SeparatedError(Exception):
    """Some weights grow without end. `columns` are the fastest."""

    def __init__(self, columns: Ints) -> None:
        self.columns = columns


@dataclass(frozen=True, eq=False)
class Estimates:
    """Log odds for one unit of each column, and their standard errors."""

    slopes: Floats
    errors: Floats


def fit_unpenalised(
    columns: Floats, is_positive: Mask, weights: Floats, clusters: Ints | None = None
) -> Estimates:
    """Newton's method on columns that all vary. A weight counts as that many rows.

    With `clusters`, numbered from 0, the errors are Liang and Zeger's sandwich estimate.
    """
    units = np.abs(columns).max(axis=0)  # in which squares neither overflow nor vanish
    design = np.column_stack([np.ones(len(columns)), columns / units])
    design[:, 1:] -= design[:, 1:].mean(axis=0)
    deviations = np.append(1, design[:, 1:].std(axis=0))
    design /= deviations
    strengths, directions = np.linalg.eigh(design.T @ design)
    if strengths[0] < 1e-10 * strengths[-1]:
        raise CollinearError(_largest(directions[1:, 0]))
    signs = np.where(is_positive, 1.0, -1.0)
    slopes = _maximum(design, signs, weights)
    residuals, information = _derivatives(design, signs, weights, slopes)
    covariance = np.linalg.inv(information)
    if clusters is not None:
        scores = np.column_stack([np.bincount(clusters, each * residuals) for each in design.T])
        count, rows = len(scores), weights.sum()
        correction = count / (count - 1) * (rows - 1) / (rows - len(slopes))
        covariance = correction * covariance @ scores.T @ scores @ covariance
    scales = deviations[1:] * units
    return Estimates(slopes[1:] / scales, np.sqrt(covariance.diagonal()[1:]) / scales)


def _maximum(design: Floats, signs: Floats, weights: Floats) -> Floats:
    def loss(slopes: Floats) -> float:
        return float(weights @ np.logaddexp(0, -signs * (design @ slopes)))

    slopes, step = np.zeros((2, design.shape[1]))
    for _ in range(_MOST_STEPS):
        check_cancelled()
        residuals, information = _derivatives(design, signs, weights, slopes)
        if not np.linalg.cond(information) < _WORST_CONDITION:
            break
        step = np.asarray(np.linalg.solve(information, residuals @ design), float)
        if abs(step).max() < 1e-8 * max(abs(slopes).max(), 1):
            return slopes + step
        before = loss(slopes)
        while loss(slopes + step) > before * (1 + 1e-10):
            step /= 2
        slopes = slopes + step
    raise SeparatedError(_largest(step[1:]))


def _derivatives(
    design: Floats, signs: Floats, weights: Floats, slopes: Floats
) -> tuple[Floats, Floats]:
    """Each row's weighted residual, and the information matrix."""
    wrong = np.exp(-np.logaddexp(0, signs * (design @ slopes)))
    information = design.T @ (design * (weights * wrong * (1 - wrong))[:, None])
    return weights * signs * wrong, information


def _largest(direction: Floats) -> Ints:
    return np.flatnonzero(abs(direction) >= 0.1 * abs(direction).max())
