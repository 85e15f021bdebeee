"""The lines along which a field over a grid is 0, by marching squares."""

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints

DASH = 3  # cells
_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])  # of a square, in turn


def zero_contour(field: Floats, bounds: Floats, dashed: bool = False) -> Floats:
    """Segments × ends × coordinates. The field has a value for the middle of each cell."""
    across, up = np.array(field.shape) - 1
    corners = np.stack([field[i : i + across, j : j + up] for i, j in _CORNERS], axis=-1)
    following = np.roll(corners, -1, axis=-1)
    is_crossed = (corners > 0) != (following > 0)  # two edges of a square, or four, or none
    here, there = corners[is_crossed], following[is_crossed]
    i, j, edge = np.nonzero(is_crossed)
    directions = _CORNERS[(edge + 1) % 4] - _CORNERS[edge]
    ends = np.column_stack([i, j]) + _CORNERS[edge] + directions * (here / (here - there))[:, None]
    segments = ends.reshape(-1, 2, 2)
    if dashed:
        segments = segments[_cells_along(segments) // DASH % 2 == 0]
    return bounds[:, 0] + (segments + 0.5) * np.ptp(bounds, axis=1) / field.shape


def _cells_along(segments: Floats) -> Ints:
    """Each segment's place on the axis that it mostly follows."""
    axis = np.abs(segments[:, 1] - segments[:, 0]).argmax(axis=1)
    return segments.mean(axis=1)[np.arange(len(segments)), axis].astype(np.intp)
