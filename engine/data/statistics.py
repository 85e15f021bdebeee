"""The figures that describe one attribute."""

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
    attribute, known = table.attributes[index], ~np.isnan(table.values[:, index])
    values, weights = table.values[:, index][known], table.weights[known]
    repeats = np.unique(values, return_counts=True)[1]
    counts = len(table) - len(values), len(repeats), int((repeats == 1).sum())
    if attribute.kind in (Kind.NOMINAL, Kind.TEXT):
        totals = np.bincount(values.astype(np.intp), weights, len(attribute.labels))
        return Statistics(*counts, totals.astype(float))
    if not (total := weights.sum()):
        return Statistics(*counts)
    mean = np.average(values, weights=weights)
    variance = (weights * (values - mean) ** 2).sum() / (total - 1) if total > 1 else np.nan
    return Statistics(*counts, None, values.min(), values.max(), mean, np.sqrt(variance))
