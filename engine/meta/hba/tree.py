"""The sphere tree: each pattern is split by 2-means until its rows coincide.

All nodes of a level are handled together, each as one run of consecutive points.
"""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.meta.hba.space import squared_lengths

ROUNDS = 10
ROOT = -1


@dataclass(frozen=True)
class Nodes:
    """Parents come before their children. Below the roots, lone points are left out."""

    order: Ints  # a node's points are order[start : start + size]
    starts: Ints
    sizes: Ints
    parents: Ints
    centres: Floats
    extents: Floats  # the distance to the farthest member


def grow(points: Floats, patterns: Ints, roots_only: bool = False) -> Nodes:
    """Split each pattern's points again and again, or only measure the patterns."""
    order = np.argsort(patterns, stable=True)
    _, starts, sizes = np.unique(patterns[order], return_index=True, return_counts=True)
    parents, count = np.full(len(sizes), ROOT), 0
    levels = [(starts[:0], sizes[:0], parents[:0], points[:0], np.empty(0))]
    while len(sizes):
        firsts, node = sizes.cumsum() - sizes, np.repeat(np.arange(len(sizes)), sizes)
        places = np.arange(len(node)) + (starts - firsts)[node]
        level = _Level(points[order[places]], node, firsts, sizes)
        centres = level.sums / sizes[:, None]
        outermost, extents = level.farthest_from(centres)
        levels.append((starts, sizes, parents, centres, extents))
        if roots_only:
            break
        side = level.two_means(outermost)
        order[places] = order[places[np.argsort(2 * node + side, stable=True)]]
        moved = level.count(side)
        halves = np.append(sizes - moved, moved)
        kept = (halves > 1) & (halves < np.tile(sizes, 2))
        parents, count = np.tile(count + np.arange(len(sizes)), 2)[kept], count + len(sizes)
        starts, sizes = np.append(starts, starts + sizes - moved)[kept], halves[kept]
    return Nodes(order, *map(np.concatenate, zip(*levels, strict=True)))


class _Level:
    """The nodes at one depth, with each node's points side by side."""

    def __init__(self, points: Floats, node: Ints, firsts: Ints, sizes: Ints) -> None:
        self.points, self.node, self.firsts, self.sizes = points, node, firsts, sizes
        self.sums: Floats = np.add.reduceat(points, firsts)

    def count(self, side: Mask) -> Ints:
        """How many of each node's points are on this side."""
        return np.add.reduceat(side, self.firsts, dtype=np.intp)

    def farthest_from(self, origins: Floats) -> tuple[Floats, Floats]:
        """Each node's farthest member, the first on a tie, and its distance."""
        squares = squared_lengths(self.points - origins[self.node])
        largest = np.maximum.reduceat(squares, self.firsts)
        tied = np.flatnonzero(squares == largest[self.node])
        return self.points[tied[np.searchsorted(tied, self.firsts)]], np.sqrt(largest)

    def two_means(self, first: Floats) -> Mask:
        """Which points go with the second mean. A node whose points coincide stays whole."""
        second, _ = self.farthest_from(first)
        side = np.zeros(len(self.points), bool)
        for _round in range(ROUNDS):
            normals = second - first
            middles = np.einsum("ij,ij->i", normals, first + second) / 2
            nearer = np.einsum("ij,ij->i", self.points, normals[self.node]) > middles[self.node]
            if np.array_equal(nearer, side):
                break
            side = nearer
            moved = self.count(side)[:, None]
            sums = np.add.reduceat(self.points * side[:, None], self.firsts)
            first = (self.sums - sums) / np.maximum(self.sizes[:, None] - moved, 1)
            second = np.where(moved > 0, sums / np.maximum(moved, 1), first)
        return side
