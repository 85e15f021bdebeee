"""95% intervals for a run's scores."""

import math

import numpy as np

from fitbench.engine.result import Result

Z = 1.959964


def wilson(rate: float, count: float) -> tuple[float, float]:
    centre = rate + Z**2 / (2 * count)
    reach = Z * math.sqrt(max(rate * (1 - rate), 0) / count + Z**2 / (4 * count**2))
    return (centre - reach) / (1 + Z**2 / count), (centre + reach) / (1 + Z**2 / count)


def accuracy_interval(result: Result) -> tuple[float, float]:
    """Over distinct rows: repeats never narrow it."""
    return wilson(result.scores.accuracy, len(np.unique(result.predictions.rows)))
