"""What every filter provides."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import ClassVar

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.settings import Settings
from fitbench.engine.data.files.dates import written_date
from fitbench.engine.data.table import Attribute, Kind, Table

Step = Callable[[Table], Table]
"""A filter with all that it needs from the training rows, ready for any rows."""


class Filter(Settings):
    help: ClassVar[str]
    learns: ClassVar[bool] = False  # then it is fitted anew in each training fold
    drops_rows: ClassVar[bool] = False  # then test and prediction files are spared

    @abstractmethod
    def fit(self, table: Table) -> Step: ...

    @property
    def summary(self) -> str:
        details = ", ".join(value for _, value in self.lines() if value)
        return f"{self.title}: {details}" if details else self.title


def with_columns(table: Table, changes: Mapping[int, tuple[Attribute, Floats]]) -> Table:
    values, attributes = table.values.copy(order="F"), list(table.attributes)
    for index, column in changes.items():
        attributes[index], values[:, index] = column
    return replace(table, attributes=tuple(attributes), values=values)


def with_use(table: Table, in_use: Mapping[int, bool]) -> Table:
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
        return number if math.isfinite(number := float(text)) else None
    except ValueError:
        return None
