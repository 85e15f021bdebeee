"""Spheres, and which of them decides a point."""

from dataclasses import dataclass, fields, replace

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask, normalised, row_blocks
from fitbench.engine.core.stored import stored
from fitbench.engine.meta.hba.space import squared_distances

NO_SPHERE, CONTESTED = -1, -2

Pairs = tuple[Ints, Ints]
"""Points, and for each a sphere that holds it."""


@stored("spheres")
@dataclass(frozen=True)
class Spheres:
    """Hyperspheres, each over rows of one class, in decreasing HD."""

    members: Ints  # a sphere was built from the table's rows members[start : start + size]
    starts: Ints
    sizes: Ints
    labels: Ints
    centres: Floats
    radii: Floats
    degrees: Floats  # HD

    def __len__(self) -> int:
        return len(self.sizes)

    def take(self, chosen: Ints | Mask) -> "Spheres":
        """Some of the spheres."""
        columns = {each.name: getattr(self, each.name)[chosen] for each in fields(self)[1:]}
        return replace(self, **columns)

    def followed_by(self, other: "Spheres") -> "Spheres":
        """These spheres, and then the other's."""
        other = replace(other, starts=other.starts + len(self.members))
        both = zip(vars(self).values(), vars(other).values(), strict=True)
        return Spheres(*map(np.concatenate, both))

    def rows(self, sphere: int) -> Ints:
        """The table's rows that one sphere was built from."""
        return self.members[self.starts[sphere] :][: self.sizes[sphere]]

    def probabilities(self, classes: int) -> Floats:
        """Spheres × classes, from one vote for each class and one more for each member."""
        votes = np.ones((len(self), classes))
        votes[np.arange(len(self)), self.labels] += self.sizes
        return normalised(votes)

    def masses(self, weights: Floats) -> Floats:
        """Each sphere's summed row weight, given the weights of the table's rows."""
        running = np.append(0, weights[self.members].cumsum())
        return running[self.starts + self.sizes] - running[self.starts]

    def deciding(self, points: Floats, densest_wins: bool) -> Ints:
        """For each point, its sphere by the rule of `winners`, or NO_SPHERE."""
        found = np.full(len(points), NO_SPHERE)
        for block in row_blocks(len(points), len(self)):
            inside = squared_distances(points[block], self.centres) <= padded_squares(self.radii)
            rows, spheres = np.nonzero(inside)
            found[block] = winners((rows, spheres), len(inside), self.labels, densest_wins)
        return found


def padded_squares(radii: Floats) -> Floats:
    """A farthest member lies on the surface, and must be inside whichever way rounding goes."""
    return radii**2 * (1 + 1e-9) + 1e-9


def winners(pairs: Pairs, count: int, labels: Ints, densest_wins: bool) -> Ints:
    """Each point's first sphere. Where classes overlap, that or else CONTESTED."""
    rows, spheres = pairs
    first = np.full(count, len(labels))
    np.minimum.at(first, rows, spheres)
    if not densest_wins:
        first[rows[labels[spheres] != labels[first[rows]]]] = CONTESTED
    first[first == len(labels)] = NO_SPHERE
    return first
