"""How far one class's probabilities come true. Every figure is weighted by the rows' weights."""

from typing import NamedTuple

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.metrics.curves import Line
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.metrics.scores import LEAST_PROBABILITY

SPAN = 2 / 3  # of the rows, that each point of the smooth curve rests on
_BINS, _BARS, _MOST_STEPS = 200, 40, 100


class Coefficient(NamedTuple):
    """A fitted value, and how far each prediction moves it, from which its variance follows."""

    value: float
    influence: Floats


def calibration_slope(predictions: Predictions, label: int) -> Coefficient | None:
    """Of a logistic regression of the outcome on the log odds: 1 at best, and less if too extreme.

    None unless the two sides' probabilities overlap, as no finite slope then fits.
    """
    log_odds, outcomes, weights = _observed(predictions, label)
    positive, negative = log_odds[outcomes * weights > 0], log_odds[(1 - outcomes) * weights > 0]
    if not len(positive) or not len(negative):
        return None
    if min(positive.max() - negative.min(), negative.max() - positive.min()) < 1e-9:
        return None
    centred = log_odds - weights @ log_odds
    terms = np.column_stack([centred, np.ones(len(centred))])
    return _first_coefficient(terms, np.zeros(len(centred)), outcomes, weights)


def calibration_intercept(predictions: Predictions, label: int) -> Coefficient | None:
    """Of that regression with its slope held at 1: 0 at best, and less if probabilities are high.

    None unless both sides have rows.
    """
    log_odds, outcomes, weights = _observed(predictions, label)
    if not weights @ outcomes or not weights @ (1 - outcomes):
        return None
    return _first_coefficient(np.ones((len(weights), 1)), log_odds, outcomes, weights)


def _observed(predictions: Predictions, label: int) -> tuple[Floats, Floats, Floats]:
    """Each prediction's log odds, its outcome as 0 or 1, and its part of all the weight."""
    probabilities = predictions.shares[:, label].clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    outcomes = (predictions.truth == label).astype(float)
    weights = predictions.weights / predictions.weights.sum()
    return np.log(probabilities / (1 - probabilities)), outcomes, weights


def _first_coefficient(
    terms: Floats, offsets: Floats, outcomes: Floats, weights: Floats
) -> Coefficient | None:
    """Logistic regression by Newton's method. None if it does not settle."""

    def loss(coefficients: Floats) -> float:
        log_odds = offsets + terms @ coefficients
        return float(weights @ (np.logaddexp(0, log_odds) - outcomes * log_odds))

    found = np.zeros(terms.shape[1])
    lowest = loss(found)
    for _ in range(_MOST_STEPS):
        fitted = (1 + np.tanh((offsets + terms @ found) / 2)) / 2
        inverse = np.linalg.pinv(terms.T * (weights * fitted * (1 - fitted)) @ terms)
        residuals = weights * (outcomes - fitted)
        step = inverse @ (residuals @ terms)
        if np.abs(step).max() < 1e-8 * (1 + np.abs(found).max()):
            return Coefficient(float(found[0] + step[0]), terms @ inverse[0] * residuals)
        reached = loss(found + step)
        while reached > lowest + 1e-12:  # sure mistakes make a whole step overshoot
            step /= 2
            reached = loss(found + step)
        found, lowest = found + step, reached
    return None


def calibration_curve(predictions: Predictions, label: int) -> Line:
    """The class's frequency at each probability, by local linear regression (lowess)."""
    places, frequencies, weights = _binned(predictions, label)
    gaps = places - places[:, None]
    nearest_first = np.argsort(np.abs(gaps), axis=1)
    last = (np.cumsum(weights[nearest_first], axis=1) < SPAN - 1e-9).sum(axis=1)
    reach = np.abs(places[nearest_first[np.arange(len(places)), last]] - places).clip(min=1e-12)
    local = weights * (1 - (np.abs(gaps) / reach[:, None]).clip(max=1) ** 3) ** 3
    local /= local.sum(axis=1, keepdims=True)
    centre = (local * gaps).sum(axis=1)
    centred = gaps - centre[:, None]
    slope = (local * centred) @ frequencies / (local * centred**2).sum(axis=1).clip(min=1e-24)
    return places, (local @ frequencies - slope * centre).clip(0, 1)


def _binned(predictions: Predictions, label: int) -> tuple[Floats, Floats, Floats]:
    """The mean probability, the frequency and the weight of bins that are narrow and hold little.

    They bound the work of smoothing.
    """
    values, value_of = np.unique(predictions.shares[:, label], return_inverse=True)
    weights = predictions.weights / predictions.weights.sum()
    below = np.cumsum(np.bincount(value_of, weights))
    bins = (np.floor(values * _BINS) + np.floor(below * _BINS)).astype(np.intp)[value_of]
    totals = np.bincount(bins, weights).astype(float)
    filled = totals > 0

    def means(each: Floats) -> Floats:
        return np.bincount(bins, weights * each)[filled] / totals[filled]

    return means(values[value_of]), means(1.0 * (predictions.truth == label)), totals[filled]


def probability_histogram(predictions: Predictions, label: int) -> Line:
    """The edges of even bars from 0 to the highest probability, and the weight in each."""
    probabilities = predictions.shares[:, label]
    ends = 0, probabilities.max() or 1
    heights, edges = np.histogram(probabilities, _BARS, ends, weights=predictions.weights)
    return edges, heights
