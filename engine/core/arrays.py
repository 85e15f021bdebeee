"""The arrays that the engine passes around."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

BLOCK_CELLS = 2_000_000


def label_codes(column: Floats) -> Ints:
    """Each cell's label, and −1 for a missing one, which looks up a table's last entry."""
    return np.nan_to_num(column, nan=-1).astype(np.intp)


def are_whole(values: Floats) -> bool:
    """Whether all are whole numbers, missing values aside."""
    return not (np.floor(values) < values).any()


def normalised(votes: Floats) -> Floats:
    """Each row divided by its sum."""
    return votes / votes.sum(axis=1, keepdims=True)


def softmax(scores: Floats) -> Floats:
    """Probabilities in proportion to the exponentials of each row's scores."""
    return normalised(np.exp(scores - scores.max(axis=1, keepdims=True)))


def row_blocks(rows: int, width: int) -> Iterator[slice]:
    """Runs of rows, short enough that `width` numbers for each take little memory."""
    step = max(1, BLOCK_CELLS // max(1, width))
    return (slice(start, start + step) for start in range(0, rows, step))
