"""The Homogeneity Degree of a set of points, and whether they fill their sphere evenly."""

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask, row_blocks
from fitbench.engine.meta.hba.space import median_gaps, squared_distances, squared_lengths
from fitbench.engine.meta.hba.tree import Nodes

LEAST_SPACING = 0.25
MOST_VARIATION = 0.5
LEAST_AT_CENTRE = 0.5  # of the mean density; this refuses rings and pairs of clumps


def measure(points: Floats, nodes: Nodes, chosen: Ints) -> tuple[Floats, Mask]:
    """The chosen nodes' HD, and which are homogeneous. Nodes of one size go in one stack."""
    sizes = nodes.sizes[chosen]
    degrees, homogeneous = np.empty(len(chosen)), np.empty(len(chosen), bool)
    for size in np.unique(sizes):
        alike = np.flatnonzero(sizes == size)
        members = nodes.order[nodes.starts[chosen[alike], None] + np.arange(size)]
        sets = points[members] - nodes.centres[chosen[alike], None]
        gaps = median_gaps(sets)
        spacings = np.where(gaps < np.inf, np.maximum(gaps, LEAST_SPACING), 1)
        degrees[alike] = np.log(size) / spacings
        homogeneous[alike] = _is_even(sets / (np.sqrt(2) * spacings[:, None, None]))
    return degrees, homogeneous


def _is_even(sets: Floats) -> Mask:
    """Parzen's estimate, for centred sets so scaled that the kernel is exp(−distance²)."""
    count, size, _ = sets.shape
    at_members = np.empty((count, size))
    for block in row_blocks(size, count * size):
        at_members[:, block] = _kernel_sums(squared_distances(sets[:, block], sets))
    mean, at_centre = at_members.mean(axis=1), _kernel_sums(squared_lengths(sets))
    return (at_members.std(axis=1) <= MOST_VARIATION * mean) & (at_centre >= LEAST_AT_CENTRE * mean)


def _kernel_sums(squares: Floats) -> Floats:
    return np.exp(-squares.clip(0, 50)).sum(axis=-1)  # underflow is slow, and adds nothing
