"""Whether differences between folds' scores are more than chance."""

import math

import numpy as np

from fitbench.engine.core.arrays import Floats

LEVEL = 0.05


def corrected_t_test(differences: Floats, folds: float) -> tuple[float, float]:
    """Nadeau and Bengio's t and two-sided p, which allow for training sets that overlap."""
    from scipy.special import stdtr

    count, mean = len(differences), float(differences.mean())
    error = math.sqrt((1 / count + 1 / (folds - 1)) * differences.var(ddof=1))
    if error < 1e-12:
        return (0.0, 1.0) if abs(mean) < 1e-12 else (math.copysign(math.inf, mean), 0.0)
    return mean / error, float(2 * stdtr(count - 1, -abs(mean / error)))


def holm(p_values: Floats) -> Floats:
    """The p-values, raised so that one false alarm among them all is as rare as each claims."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
