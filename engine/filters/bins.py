"""Cutting a quantity into labelled ranges."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.table import Attribute, Kind

WAYS = {"width": "Equal width", "frequency": "Equal frequency"}


def even_cuts(column: Floats, weights: Floats, bins: int, way: str) -> Floats:
    """The cuts between ranges of equal width, or of about equal weight."""
    known = ~np.isnan(column)
    values, codes = np.unique(column[known], return_inverse=True)
    if len(values) < 2:
        return values[:0]
    shares = np.arange(1, bins) / bins
    if way == "width":
        return np.unique(values[0] * (1 - shares) + values[-1] * shares)
    running = np.cumsum(np.bincount(codes, weights[known]))
    nearest = np.interp(shares * running[-1], running[:-1], np.arange(len(values) - 1))
    places = np.unique(np.round(nearest).astype(np.intp))
    return values[places] / 2 + values[places + 1] / 2


def binned(attribute: Attribute, column: Floats, cuts: Floats) -> tuple[Attribute, Floats]:
    """The attribute and its values as ranges. A value on a cut goes in the lower range."""
    digits = 17 if attribute.kind is Kind.DATE else 6
    for shown in range(digits, 18):  # as many digits as it takes to tell the cuts apart
        edges = [attribute.text(float(f"{cut:.{shown}g}")) for cut in cuts]
        if len(set(edges)) == len(cuts):
            break
    labels = [f"({low}, {high}]" for low, high in pairwise(["-inf", *edges])]
    labels.append(f"({edges[-1]}, inf)" if edges else "all")
    codes = np.where(np.isnan(column), np.nan, np.searchsorted(cuts, column))
    return replace(attribute, kind=Kind.NOMINAL, labels=tuple(labels)), codes
