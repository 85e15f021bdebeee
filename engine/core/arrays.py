"""The arrays that the engine passes around."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]


def label_codes(column: Floats) -> Ints:
    """Each cell's label, and −1 for a missing one, which looks up a table's last entry."""
    return np.nan_to_num(column, nan=-1).astype(np.intp)


def are_whole(values: Floats) -> bool:
    """Missing values aside."""
    return not (np.floor(values) < values).any()
