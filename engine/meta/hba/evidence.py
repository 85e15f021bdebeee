"""Spheres as evidence: how strongly each class's spheres pull a row, and hold it."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, row_blocks
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.meta.hba.covering import Covering
from fitbench.engine.meta.hba.space import SphereSpace, squared_distances
from fitbench.engine.meta.hba.spheres import padded_squares
from fitbench.engine.meta.hba.thresholds import Thresholds

PARTS = "base", "pull", "hold"  # of a row's scores
LEAST_PULL = 1e-12


def attractions(squares: Floats) -> Floats:
    """What one row's weight pulls with, from each squared distance. It overwrites them."""
    squares += 1
    squares *= squares
    return np.reciprocal(squares, out=squares)


def signals_of(pulls: Floats, holds: Floats) -> Floats:
    """Pull and hold × rows × classes, from the summed attractions and the largest holders' mass."""
    return np.stack([np.log(pulls + LEAST_PULL), np.log1p(holds)])


def relative_weights(covering: Covering, table: Table) -> Floats:
    """The table's row weights, scaled so that those of the covered rows average 1."""
    return table.weights / table.weights[covering.rows].mean()


@stored("sphere-evidence")
@dataclass(frozen=True)
class SphereEvidence:
    """The kept spheres of one set of training rows, as a model needs them."""

    space: SphereSpace
    labels: Ints
    centres: Floats
    radii: Floats  # after expansion
    masses: Floats  # the members' summed weight

    @classmethod
    def of(
        cls, covering: Covering, table: Table, thresholds: Thresholds, positive: int
    ) -> "SphereEvidence":
        """The covering's spheres, broken and expanded by these thresholds."""
        spheres = covering.candidates.expanded(thresholds, positive)
        masses = spheres.masses(relative_weights(covering, table))
        return cls(covering.space(table), spheres.labels, spheres.centres, spheres.radii, masses)

    def signals(self, sample: Sample) -> Floats:
        """Pull and hold × rows × classes."""
        points = self.space.points(sample)
        pulls, holds = np.zeros((2, len(sample), len(sample.labels)))
        for label in np.unique(self.labels):
            own = self.labels == label
            centres, masses = self.centres[own], self.masses[own]
            limits = padded_squares(self.radii[own])
            for block in row_blocks(len(points), 16 * len(masses)):  # small enough for the cache
                squares = squared_distances(points[block], centres)
                rows, spheres = np.divmod(np.flatnonzero(squares <= limits), len(masses))
                np.maximum.at(holds[block, label], rows, masses[spheres])
                pulls[block, label] = attractions(squares) @ masses
        return signals_of(pulls, holds)
