"""Inputs as small whole numbers, and counting how they occur together."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fitbench.engine.core.arrays import Floats, Ints

Codes = NDArray[np.int32]
"""Labels or bins, counted from 0."""

CACHED_CELLS = 100_000  # are counted at a time, so that they stay in the processor's cache


def codes_of(column: Floats, cuts: Floats | None, size: int, missing: int) -> Codes:
    """Each cell's label, or its bin if there are cuts. A value on a cut goes down.

    A missing value, or a label beyond the `size` that are known, is given as `missing`.
    """
    if cuts is None:
        return np.where(column < size, column, missing).astype(np.int32)
    return np.where(np.isnan(column), missing, np.searchsorted(cuts, column)).astype(np.int32)


def joint_counts(
    own: Codes | Ints, own_size: int, codes: Codes, sizes: Ints, others: Ints
) -> Iterator[tuple[Ints, Ints]]:
    """Count the rows by their value of `own` and of each of the `others`.

    `codes` is attributes × rows, and `sizes` their numbers of values. This yields a few of the
    `others` at a time, with their counts as those attributes × `own_size` × their size.
    """
    for size in np.unique(sizes[others]):
        alike = others[sizes[others] == size]
        table = own_size * size
        own_cells = own * size
        step = max(1, CACHED_CELLS // (len(own) + table))
        for start in range(0, len(alike), step):
            run = alike[start : start + step]
            cells = codes[run] + own_cells
            cells += table * np.arange(len(run))[:, None]
            counts = np.bincount(cells.ravel(), minlength=table * len(run))
            yield run, counts.reshape(len(run), own_size, size)
