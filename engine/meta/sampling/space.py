"""Distances between rows: standardised numeric differences, and 1 for each label that differs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fitbench.engine.core.arrays import Ints, label_codes
from fitbench.engine.core.libraries import load_libraries
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoding import Scale
from fitbench.engine.learners.neighbours import KD_TREE_WIDTH

Points = NDArray[np.float32]

MOST_SPELLED_OUT = 50  # labels; with more, an attribute's codes are compared instead
_BLOCK_CELLS, _FEWEST_IN_BLOCK = 200_000, 32  # a block stays in the processor's cache


@dataclass(frozen=True)
class NeighbourSpace:
    """From training rows. A missing value stands at their mean, or is their commonest label."""

    sample: Sample
    scale: Scale
    modes: dict[int, int]  # by position among the inputs

    @classmethod
    def of(cls, sample: Sample) -> "NeighbourSpace":
        """With the scale and the commonest labels of these rows."""
        modes = {
            at: int(np.bincount(label_codes(sample.values[:, at]) + 1, minlength=2)[1:].argmax())
            for at, attribute in enumerate(sample.attributes)
            if attribute.is_nominal and attribute.labels
        }
        return cls(sample, Scale.of(sample), modes)

    def place(self, rows: Ints) -> tuple[Points, list[Ints]]:
        """Coordinates, and the codes of the attributes with too many labels for those."""
        sample = Sample(self.sample.table, rows)
        parts, coded = [np.nan_to_num(self.scale.z_scores(sample)).astype(np.float32)], []
        for at, mode in self.modes.items():
            codes = np.nan_to_num(sample.values[:, at], nan=mode).astype(np.intp)
            count = len(sample.attributes[at].labels)
            if count > MOST_SPELLED_OUT:
                coded.append(codes)
            else:
                parts.append((np.eye(count) * 0.5**0.5).astype(np.float32)[codes])
        return np.hstack([*parts, np.zeros((len(rows), 1), np.float32)]), coded

    def squares(self, rows: Ints, others: Ints) -> Iterator[tuple[slice, Points]]:
        """Squared distances, block by block, each less a constant of its row."""
        (points, codes), (targets, target_codes) = self.place(rows), self.place(others)
        points[:, -1] = 1
        lengths = np.einsum("ij,ij->i", targets, targets)
        targets *= -2
        targets[:, -1] = lengths  # so that one product does it all
        columns = np.ascontiguousarray(targets.T)
        step = max(_BLOCK_CELLS // len(others), _FEWEST_IN_BLOCK)
        for start in range(0, len(rows), step):
            block = slice(start, start + step)
            squares = points[block] @ columns
            for own, theirs in zip(codes, target_codes, strict=True):
                squares += own[block, None] != theirs
            yield block, squares

    def nearest(self, rows: Ints, others: Ints, count: int) -> Ints:
        """For each of the rows, its nearest among the others, which are in order; never itself."""
        itself = np.searchsorted(others, rows).clip(max=len(others) - 1)
        is_among = bool((others[itself] == rows).all())
        count = min(count, len(others) - is_among)
        if not count:
            return rows[:, None]
        if not self.modes and len(self.scale.inputs) <= KD_TREE_WIDTH:
            load_libraries("scipy.spatial")
            from scipy.spatial import KDTree

            ranks = range(1, count + 1 + is_among)
            found = KDTree(self.place(others)[0]).query(self.place(rows)[0], [*ranks])[1]
            itself_last = np.argsort(others[found] == rows[:, None], stable=True)
            return others[np.take_along_axis(found, itself_last[:, :count], axis=1)]
        found = np.empty((len(rows), count), np.intp)
        for block, squares in self.squares(rows, others):
            lines = np.arange(len(squares))
            if is_among:
                squares[lines, itself[block]] = np.inf
            for rank in range(count):  # for so few, this beats partitioning
                found[block, rank] = squares.argmin(axis=1)
                squares[lines, found[block, rank]] = np.inf
        return others[found]
