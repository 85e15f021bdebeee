"""Some rows of a table, as learners see them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.data.table import NO_CLASS, Attribute, Table


@dataclass(frozen=True, eq=False)
class Sample:
    """A view: no cell is copied until it is asked for. The table's class must be nominal."""

    table: Table
    rows: Ints

    @classmethod
    def of(cls, table: Table) -> "Sample":
        return cls(table, np.arange(len(table)))

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, positions: Ints | Mask) -> "Sample":
        return Sample(self.table, self.rows[positions])

    def labelled(self) -> "Sample":
        """The rows that can teach: they have a class and some weight."""
        if self.table.all_rows_labelled:
            return self
        teaches = (self.classes != NO_CLASS) & (self.weights > 0)
        return self.take(teaches)

    @property
    def labels(self) -> tuple[str, ...]:
        """Every declared class, whether or not these rows hold it."""
        return self.table.class_attribute.labels

    @cached_property
    def attributes(self) -> tuple[Attribute, ...]:
        return tuple(self.table.attributes[index] for index in self.table.inputs)

    @cached_property
    def values(self) -> Floats:
        """Rows × `attributes`."""
        return self.table.values.T[np.ix_(np.array(self.table.inputs, np.intp), self.rows)].T

    @cached_property
    def classes(self) -> Ints:
        return self.table.classes.take(self.rows)

    @cached_property
    def weights(self) -> Floats:
        return self.table.weights.take(self.rows)

    @cached_property
    def class_weights(self) -> Floats:
        rows = self.labelled()
        return np.bincount(rows.classes, rows.weights, len(self.labels)).astype(float)

    def column(self, index: int) -> Floats:
        return self.table.values[:, index][self.rows]
