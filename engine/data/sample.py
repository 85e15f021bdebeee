"""Some rows of a table, as learners see them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.data.cells import Matrix, SparseCells
from fitbench.engine.data.table import NO_CLASS, Attribute, Table


@dataclass(frozen=True, eq=False)
class Sample:
    """A view: no cell is copied until it is asked for. The table's class must be nominal."""

    table: Table
    rows: Ints

    @classmethod
    def of(cls, table: Table) -> "Sample":
        """All the table's rows."""
        return cls(table, np.arange(len(table)))

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, positions: Ints | Mask) -> "Sample":
        """Some of these rows, by their positions here."""
        return Sample(self.table, self.rows[positions])

    def labelled(self) -> "Sample":
        """The rows to learn from: they have a class and some weight."""
        if self.table.all_rows_labelled:
            return self
        is_labelled = (self.classes != NO_CLASS) & (self.weights > 0)
        return self.take(is_labelled)

    @property
    def labels(self) -> tuple[str, ...]:
        """Every declared class, whether or not these rows hold it."""
        return self.table.class_attribute.labels

    @cached_property
    def attributes(self) -> tuple[Attribute, ...]:
        """The inputs: those that a learner may look at."""
        return tuple(self.table.attributes[index] for index in self.table.inputs)

    @property
    def is_nominal(self) -> Mask:
        """Which of `attributes` hold labels."""
        return np.array([each.is_nominal for each in self.attributes], bool)

    @cached_property
    def values(self) -> Floats:
        """Rows × `attributes`, dense."""
        cells, inputs = self.table.values, np.array(self.table.inputs, np.intp)
        if isinstance(cells, SparseCells):
            return cells[self.rows, inputs]
        return cells.T[np.ix_(inputs, self.rows)].T

    def matrix(self) -> Matrix:
        """Rows × `attributes`: a CSR array if the table is sparse, and else `values`."""
        cells = self.table.values
        if isinstance(cells, SparseCells):
            return cells.by_row[self.rows][:, np.array(self.table.inputs, np.intp)]
        return self.values

    def input(self, position: int) -> Floats:
        """These rows' values of one of `attributes`."""
        return self.column(self.table.inputs[position])

    @cached_property
    def classes(self) -> Ints:
        """Each row's class, or NO_CLASS."""
        return self.table.classes.take(self.rows)

    @cached_property
    def weights(self) -> Floats:
        """Each row's weight."""
        return self.table.weights.take(self.rows)

    @cached_property
    def class_weights(self) -> Floats:
        """The total weight of each declared class."""
        rows = self.labelled()
        return np.bincount(rows.classes, rows.weights, len(self.labels)).astype(float)

    @property
    def prior(self) -> Floats:
        """The class frequencies, with one added to each class."""
        counts = self.class_weights + 1
        return counts / counts.sum()

    @property
    def has_repeats(self) -> bool:
        """Whether a row is taken more than once, as in a bootstrap sample."""
        is_ascending = (self.rows[1:] > self.rows[:-1]).all()
        return not is_ascending and bool(np.bincount(self.rows).max() > 1)

    @property
    def families(self) -> Ints:
        """For each row, its number in `Table.families`; or its own, which its repeats share."""
        families = self.table.families
        return self.rows if families is None else families[self.rows]

    def as_table(self) -> Table:
        """A copy of these rows that remembers which of them must stay together."""
        table = self.table.take(self.rows)
        if self.has_repeats or self.table.families is not None:
            return replace(table, kinship=self.families)
        return table

    def column(self, index: int) -> Floats:
        """These rows' values of one of the table's attributes."""
        return self.table.values[:, index][self.rows]
