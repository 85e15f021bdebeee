"""The statistics of one attribute."""

import math
import sys
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.table import Kind, Table


@dataclass(frozen=True)
class Statistics:
    """Counts are of rows. Means and label totals use the row weights; NaN is undefined."""

    missing: int
    distinct: int
    unique: int  # values that only one row has
    label_weights: Floats | None = None
    minimum: float = np.nan
    maximum: float = np.nan
    mean: float = np.nan
    deviation: float = np.nan


def statistics_of(table: Table, index: int) -> Statistics:
    """The counts, range, mean and standard deviation of one column."""
    attribute, known = table.attributes[index], ~np.isnan(table.values[:, index])
    values, weights = table.values[:, index][known], table.weights[known]
    repeats = np.unique(values, return_counts=True)[1]
    counts = len(table) - len(values), len(repeats), int((repeats == 1).sum())
    if attribute.kind in (Kind.NOMINAL, Kind.TEXT):
        totals = np.bincount(values.astype(np.intp), weights, len(attribute.labels))
        return Statistics(*counts, totals.astype(float))
    total = weights.sum()
    if not total:
        return Statistics(*counts)
    # A power of two, in which sums and squares neither overflow nor lose a digit.
    unit = 2.0 ** (np.frexp(np.abs(values).max())[1] - 1)
    scaled = values / unit
    mean = np.average(scaled, weights=weights)
    variance = (weights * (scaled - mean) ** 2).sum() / (total - 1) if total > 1 else np.nan
    deviation = min(math.sqrt(variance) * float(unit), sys.float_info.max)
    return Statistics(*counts, None, values.min(), values.max(), mean * unit, deviation)
