"""Making new rows between real ones."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, are_whole
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table

NEIGHBOURS = 5


@dataclass(frozen=True)
class Synthetic:
    """New rows, in the table's own units, with the two real rows behind each."""

    seeds: Ints
    partners: Ints
    values: Floats

    @classmethod
    def copies(
        cls, table: Table, rows: Ints, count: int, random: np.random.Generator
    ) -> "Synthetic":
        """So many repeats of the rows, each taken about equally often."""
        seeds = np.resize(random.permutation(rows), count)
        return cls(seeds, seeds, table.values[seeds])

    @classmethod
    def between(
        cls,
        training: Sample,
        rows: Ints,
        neighbours: Ints,
        count: int,
        reach: float,
        random: np.random.Generator,
    ) -> "Synthetic":
        """Each lies up to `reach` of the way from one of the rows to one of its neighbours."""
        table, turns = training.table, np.resize(random.permutation(len(rows)), count)
        seeds = rows[turns]
        partners = neighbours[turns, random.integers(neighbours.shape[1], size=count)]
        values = np.ascontiguousarray(table.values.T[:, seeds])
        steps = reach * random.random(count)
        for index in table.inputs:
            own, theirs = values[index], table.values[:, index][partners]
            moves = ~np.isnan(theirs) & ~np.isnan(own)
            if table.attributes[index].is_nominal:
                np.copyto(own, theirs, where=moves & (random.random(count) < steps))
                continue
            is_whole = are_whole(own) and are_whole(training.column(index))
            half_way = steps * (theirs / 2 - own / 2)  # in halves, which cannot overflow
            np.copyto(own, 2 * (own / 2 + half_way), where=moves)
            if is_whole:
                own.round(out=own)
        return cls(seeds, partners, values.T)

    def first(self, count: int) -> "Synthetic":
        """So many of the new rows."""
        return Synthetic(self.seeds[:count], self.partners[:count], self.values[:count])

    @classmethod
    def joined(cls, parts: "list[Synthetic]") -> "Synthetic":
        """The parts, one after another."""
        columns = zip(*((each.seeds, each.partners, each.values) for each in parts), strict=True)
        return cls(*map(np.concatenate, columns))
