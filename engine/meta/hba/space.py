"""The space that spheres live in, where a typical row is 1 from its nearest neighbour."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats, row_blocks
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoding import Encoder

GRAIN = 2.0**-24  # snapping z-scores to this removes the last bits, which depend on the units
_ROUNDING = 1e-13  # of a squared distance, relative to the squared length of its points


def squared_lengths(points: Floats) -> Floats:
    """Of the vectors along the last axis."""
    return np.einsum("...i,...i->...", points, points)


def squared_distances(first: Floats, second: Floats) -> Floats:
    """Between all pairs, in one set or in each of a stack of sets. Rounding may dip below 0."""
    squares = (-2 * first) @ np.swapaxes(second, -1, -2)
    squares += squared_lengths(first)[..., :, None]
    squares += squared_lengths(second)[..., None, :]
    return squares


def median_gaps(sets: Floats) -> Floats:
    """For each set of points, the median distance to the nearest different one; inf if none is."""
    count, size, _ = sets.shape
    nearest = np.empty((count, size))
    for block in row_blocks(size, count * size):
        squares = squared_distances(sets[:, block], sets)
        squares[squares <= _ROUNDING * squared_lengths(sets[:, block])[..., None]] = np.inf
        nearest[:, block] = squares.min(axis=2)
    nearest.sort(axis=1)
    return np.sqrt(nearest[:, [(size - 1) // 2, size // 2]]).mean(axis=1)


@stored("sphere-space")
@dataclass(frozen=True)
class SphereSpace:
    """Encoded rows, with each column stretched by its axis weight and divided by the unit."""

    encoder: Encoder
    unit: float = 1.0
    axis_weights: Floats | None = None  # for each of the encoder's columns; None if all are alike

    def with_unit_of(self, members: Sample) -> "SphereSpace":
        """Scaled so that these rows' median distance to their nearest neighbour is 1."""
        gap = float(median_gaps(self.points(members)[None])[0])
        return replace(self, unit=self.unit * gap) if gap < np.inf else self

    @property
    def stretch(self) -> Floats:
        """What each encoded column is multiplied by."""
        weights = np.ones(self.encoder.width) if self.axis_weights is None else self.axis_weights
        return weights * (1 / self.unit)

    def points(self, sample: Sample) -> Floats:
        """Rows × the encoder's columns."""
        return np.rint(self.encoder.dense(sample) / GRAIN) * (GRAIN * self.stretch)
