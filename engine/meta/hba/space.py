"""The space that spheres live in, where a typical row is 1 from its nearest neighbour."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, row_blocks
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoding import Encoder

GRAIN = 2.0**-24  # snapping z-scores to this removes the last bits, which depend on the units
_ROUNDING = 1e-13  # of a squared distance, relative to the squared length of its points


def squared_lengths(points: Floats) -> Floats:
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
class Space:
    encoder: Encoder
    unit: float = 1.0

    @classmethod
    def of(cls, sample: Sample, members: Ints) -> "Space":
        """The unit is measured among the members: the rows that spheres are built from."""
        encoder = Encoder.of(sample)
        gap = float(median_gaps(cls(encoder).points(sample.take(members))[None])[0])
        return cls(encoder, gap if gap < np.inf else 1.0)

    def points(self, sample: Sample) -> Floats:
        return np.rint(self.encoder.dense(sample) / GRAIN) * (GRAIN / self.unit)
