"""Fitted changes to single columns: filling, rescaling and binning."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.stored import stored
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.filters.base import FittedFilter, with_columns
from fitbench.engine.filters.bins import binned


class ColumnChange(ABC):
    """What becomes of one attribute and its values."""

    @abstractmethod
    def apply(self, attribute: Attribute, column: Floats) -> tuple[Attribute, Floats]:
        """The new attribute and values."""


@stored("filling")
@dataclass(frozen=True)
class Filling(ColumnChange):
    """Puts one value in place of each missing one."""

    value: float

    def apply(self, attribute: Attribute, column: Floats) -> tuple[Attribute, Floats]:
        return attribute, np.where(np.isnan(column), self.value, column)


@stored("rescaling")
@dataclass(frozen=True)
class Rescaling(ColumnChange):
    """Measures a number or date from `origin`, in units of twice `half_unit`.

    Working in halves keeps a range as wide as ±1e308 from overflowing.
    """

    origin: float
    half_unit: float

    def apply(self, attribute: Attribute, column: Floats) -> tuple[Attribute, Floats]:
        with np.errstate(over="ignore"):
            scaled = (column / 2 - self.origin / 2) / self.half_unit
        return Attribute(attribute.name, Kind.NUMERIC), np.nan_to_num(scaled, nan=np.nan)


@stored("binning")
@dataclass(frozen=True, eq=False)
class Binning(ColumnChange):
    """Cuts a number or date into labelled ranges."""

    cuts: Floats

    def apply(self, attribute: Attribute, column: Floats) -> tuple[Attribute, Floats]:
        return binned(attribute, column, self.cuts)


@stored("changed-columns")
@dataclass(frozen=True)
class ChangedColumns(FittedFilter):
    """Changes some columns, each on its own."""

    columns: tuple[int, ...]
    changes: tuple[ColumnChange, ...]

    def apply(self, table: Table) -> Table:
        changed = {
            index: change.apply(table.attributes[index], table.values[:, index])
            for index, change in zip(self.columns, self.changes, strict=True)
        }
        return with_columns(table, changed)
