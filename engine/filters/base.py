"""What every filter provides. Fitting one gives plain data, which any rows can pass through."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import Settings
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import replace_columns
from fitbench.engine.data.files.dates import written_date
from fitbench.engine.data.table import Attribute, Kind, Table


class FittedFilter(ABC):
    """A filter with all that it needs from the training rows. It may add or remove columns."""

    @abstractmethod
    def apply(self, table: Table) -> Table:
        """The filtered table. It has the same rows."""

    def blocks(self) -> list[Block]:
        """What a report shows of what it learned."""
        return []


class Filter(Settings):
    """One step in preparing a table."""

    help: ClassVar[str]
    learns: ClassVar[bool] = False  # then it is fitted anew in each training fold
    drops_rows: ClassVar[bool] = False  # then test and prediction files are spared

    @abstractmethod
    def fit_apply(self, table: Table) -> tuple[Table, FittedFilter | None]:
        """The filtered table, and what new rows must pass through, if anything."""

    @abstractmethod
    def involves(self, table: Table) -> set[str]:
        """The attributes whose values it changes or, if it drops rows, goes by."""

    @property
    def summary(self) -> str:
        """One line, for the list of filters and for reports."""
        details = ", ".join(value for _, value in self.lines() if value)
        return f"{self.title}: {details}" if details else self.title


class ColumnFilter(Filter):
    """A filter that keeps every row, and does the same to training rows and to new ones."""

    @abstractmethod
    def fit(self, table: Table) -> FittedFilter:
        """Learn what is needed from these rows."""

    def fit_apply(self, table: Table) -> tuple[Table, FittedFilter]:
        fitted = self.fit(table)
        return fitted.apply(table), fitted


def fit_in_turn(filters: Iterable[Filter], table: Table) -> tuple[Table, tuple[FittedFilter, ...]]:
    """The table after all the filters, and what new rows must pass through."""
    all_fitted = []
    for each in filters:
        table, fitted = each.fit_apply(table)
        if fitted is not None:
            all_fitted.append(fitted)
    return table, tuple(all_fitted)


def apply_all(filters: Sequence[FittedFilter], table: Table) -> Table:
    """Pass the table through each filter in turn."""
    for each in filters:
        table = each.apply(table)
    return table


@stored("left-out")
@dataclass(frozen=True)
class LeftOut(FittedFilter):
    """Takes some attributes out of use, and keeps them for display."""

    columns: tuple[int, ...]

    def apply(self, table: Table) -> Table:
        return with_use(table, dict.fromkeys(self.columns, False))


def with_columns(table: Table, changes: Mapping[int, tuple[Attribute, Floats]]) -> Table:
    """A copy in which these columns have new attributes and values."""
    attributes = list(table.attributes)
    for index, (attribute, _) in changes.items():
        attributes[index] = attribute
    values = replace_columns(
        table.values, {index: column for index, (_, column) in changes.items()}
    )
    return replace(table, attributes=tuple(attributes), values=values)


def with_use(table: Table, in_use: Mapping[int, bool]) -> Table:
    """The table with these attributes in use, or not. No cell is copied."""
    attributes = list(table.attributes)
    for index, flag in in_use.items():
        attributes[index] = replace(attributes[index], in_use=flag)
    return replace(table, attributes=tuple(attributes))


def plain_value(text: str, kind: Kind) -> float | None:
    """A finite number, or a date that reads the same whether the day or the month is first."""
    if kind is Kind.DATE:
        readings = {written_date(text, order) for order in ("dmy", "mdy")} - {None}
        return readings.pop() if len(readings) == 1 else None
    try:
        number = float(text)
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def typed_value(text: str, kind: Kind) -> float:
    """A number or date that the user typed, or an InputError that shows how to write one."""
    value = plain_value(text.strip(), kind)
    if value is None:
        example = "2021-04-03" if kind is Kind.DATE else "1234.5"
        raise InputError(f"Write the value like {example}.")
    return value
