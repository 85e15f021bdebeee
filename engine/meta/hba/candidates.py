"""Every sphere that some β would keep, found once so that trying thresholds is cheap."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask, row_blocks
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.meta.hba.density import measure
from fitbench.engine.meta.hba.expansion import MOST_NOISE, clear_steps, expanded_radii
from fitbench.engine.meta.hba.space import SphereSpace, squared_lengths
from fitbench.engine.meta.hba.spheres import Spheres, padded_squares
from fitbench.engine.meta.hba.thresholds import Thresholds
from fitbench.engine.meta.hba.tree import Nodes, grow

LEAST_RADIUS = 0.5


@stored("hba-policy")
@dataclass(frozen=True)
class Problem:
    """What HBA is asked to solve: by which preset, at what costs, and for which class."""

    published: bool
    costs: Floats
    positive: int


@dataclass(frozen=True)
class EncodedRows:
    """Training rows as points."""

    rows: Ints  # in the table
    points: Floats
    classes: Ints
    answers: Ints  # the base learner's

    @classmethod
    def of(cls, space: SphereSpace, sample: Sample, answers: Ints) -> "EncodedRows":
        """The sample's rows in this space, with the base learner's answers for them."""
        return cls(sample.rows, space.points(sample), sample.classes, answers)

    def take(self, chosen: Ints | Mask) -> "EncodedRows":
        """Some of the rows."""
        return EncodedRows(*(column[chosen] for column in vars(self).values()))

    def followed_by(self, other: "EncodedRows") -> "EncodedRows":
        """These rows, and then the other's."""
        both = zip(vars(self).values(), vars(other).values(), strict=True)
        return EncodedRows(*map(np.concatenate, both))


@stored("hba-candidates")
@dataclass(frozen=True)
class Candidates:
    """The pure, homogeneous spheres, with what breaking and expansion need to know of each."""

    spheres: Spheres
    ceilings: Floats  # the highest HD among a sphere's eligible ancestors, or −1
    clear_steps: Ints  # spheres × noisy rows allowed

    def kept(self, thresholds: Thresholds, positive: int) -> Mask:
        """Breaking: from the roots down, the first eligible sphere whose HD reaches β."""
        betas = thresholds.betas(self.spheres.labels == positive)
        return (self.ceilings < betas) & (betas <= self.spheres.degrees)

    def radii(self, thresholds: Thresholds, positive: int) -> Floats:
        """Every candidate's radius after radial expansion."""
        alphas = thresholds.alphas(self.spheres.labels == positive)
        return expanded_radii(self.spheres, self.clear_steps, alphas)

    def expanded(self, thresholds: Thresholds, positive: int) -> Spheres:
        """The spheres that breaking keeps, after radial expansion."""
        grown = replace(self.spheres, radii=self.radii(thresholds, positive))
        return grown.take(self.kept(thresholds, positive))


def find_candidates(members: EncodedRows, everyone: EncodedRows, problem: Problem) -> Candidates:
    """Spheres are built from the members, and checked and expanded against everyone."""
    members, nodes, labels = _patterns(members, problem)
    chosen = np.flatnonzero(nodes.sizes > 1)
    judged = everyone.answers if problem.published else everyone.classes
    foreign = _nearest_others(nodes.centres[chosen], labels[chosen], everyone.points, judged, 1)
    chosen = chosen[foreign[:, 0] > padded_squares(nodes.extents[chosen])]
    measured, homogeneous = measure(members.points, nodes, chosen)
    degrees = np.full(len(labels), -1.0)
    degrees[chosen[homogeneous]] = measured[homogeneous]

    ceilings = _ceilings(nodes.parents, degrees)
    chosen = np.flatnonzero(degrees > ceilings)  # any β would stop at an ancestor of the others
    chosen = chosen[np.argsort(-degrees[chosen], stable=True)]
    spheres = _spheres(members, nodes, labels, degrees).take(chosen)
    obstacles = _nearest_others(
        spheres.centres, spheres.labels, everyone.points, everyone.classes, MOST_NOISE + 1
    )
    return Candidates(spheres, ceilings[chosen], clear_steps(spheres, np.sqrt(obstacles)))


def first_covering(members: EncodedRows, problem: Problem) -> Spheres:
    """One sphere for each pattern."""
    members, nodes, labels = _patterns(members, problem, roots_only=True)
    degrees, _ = measure(members.points, nodes, np.arange(len(labels)))
    return _spheres(members, nodes, labels, degrees).take(np.argsort(-degrees, stable=True))


def _patterns(
    members: EncodedRows, problem: Problem, roots_only: bool = False
) -> tuple[EncodedRows, Nodes, Ints]:
    if problem.published:
        members = members.take(members.classes == members.answers)
    patterns = members.classes * (len(problem.costs) + 1) + members.answers
    nodes = grow(members.points, patterns, roots_only)
    return members, nodes, members.classes[nodes.order[nodes.starts]]


def _spheres(members: EncodedRows, nodes: Nodes, labels: Ints, degrees: Floats) -> Spheres:
    rows, radii = members.rows[nodes.order], np.maximum(nodes.extents, LEAST_RADIUS)
    return Spheres(rows, nodes.starts, nodes.sizes, labels, nodes.centres, radii, degrees)


def _ceilings(parents: Ints, degrees: Floats) -> Floats:
    ceilings = [-1.0] * len(parents)
    own = degrees.tolist()
    for node, parent in enumerate(parents.tolist()):
        if parent >= 0:
            ceilings[node] = max(ceilings[parent], own[parent])
    return np.array(ceilings)


def _nearest_others(
    centres: Floats, labels: Ints, points: Floats, classes: Ints, count: int
) -> Floats:
    """Squared distances from each centre to the nearest points of other classes; inf if few."""
    nearest = np.full((len(centres), count), np.inf)
    # One product of these gives the squared distances, less each centre's squared length.
    probes = np.column_stack([-2 * centres, np.ones(len(centres))])
    targets = np.column_stack([points, squared_lengths(points)])
    for label in np.unique(labels):
        own, others = np.flatnonzero(labels == label), targets[classes != label]
        for run in row_blocks(len(others), min(len(own), 256)):
            for block in row_blocks(len(own), 8 * len(others[run])):  # small enough for the cache
                squares = probes[own[block]] @ others[run].T
                nearest[own[block]] = _least(squares, nearest[own[block]])
    return (np.sort(nearest) + squared_lengths(centres)[:, None]).clip(min=0)


def _least(squares: Floats, so_far: Floats) -> Floats:
    count = so_far.shape[1]
    if count == 1:
        return np.minimum(so_far, squares.min(axis=1, keepdims=True))
    return np.partition(np.hstack([squares, so_far]), count - 1)[:, :count]
