"""Parting a table at a date, to train on the past and test on what came after."""

import math
import re
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import units
from fitbench.engine.data.table import Attribute, Kind, Table

_YEAR_FIRST = re.compile(r"\d{4}(-\d\d(-\d\d([ T]\d\d:\d\d(:\d\d)?)?)?)?")


def date_columns(table: Table) -> list[str]:
    """The names of the dates, and then of the numbers, which may be years."""
    return [
        attribute.name
        for kind in (Kind.DATE, Kind.NUMERIC)
        for attribute in table.attributes
        if attribute.kind is kind
    ]


@dataclass(frozen=True)
class DateSplit:
    """The rows before a date, those to test, and counts of the rows that are neither."""

    earlier: Ints
    later: Ints  # with no relative among the earlier ones
    undated: int
    related: int  # later rows of a group that was trained on

    @classmethod
    def of(cls, table: Table, name: str, date: str) -> "DateSplit":
        """At this date in this column, or an error that says why the rows cannot be parted so."""
        index = table.index_of(name)
        attribute, dates = table.attributes[index], table.values[:, index]
        start = _moment(attribute, date.strip())
        if np.isnan(dates).all():
            raise InputError(f"No row of {table.name} has a value for “{name}”.")
        is_earlier, is_later = dates < start, dates >= start
        if not is_earlier.any() or not is_later.any():
            first, last = attribute.text(np.nanmin(dates)), attribute.text(np.nanmax(dates))
            raise InputError(
                f"Testing from {date} leaves no rows to {'test' if is_earlier.any() else 'train'} "
                f"on: “{name}” runs from {first} to {last}. Choose a date between them."
            )
        unit = units(Sample.of(table))
        is_related = is_later & np.isin(unit, unit[is_earlier])
        later = np.flatnonzero(is_later & ~is_related)
        if not len(later):
            raise InputError(
                f"Every group with a row from {date} on also has an earlier one, so nothing new is "
                "left to test on. Choose an earlier date."
            )
        undated = int(np.isnan(dates).sum())
        return cls(np.flatnonzero(is_earlier), later, undated, int(is_related.sum()))

    @property
    def note(self) -> str:
        """Which rows the test leaves out, or ""."""
        parts = []
        if self.undated:
            parts.append(f"{counted(self.undated, 'row')} with no date")
        if self.related:
            rows = counted(self.related, "later row")
            parts.append(f"{rows} with an earlier row of the same group, or an earlier copy")
        if not parts:
            return ""
        return f"The test on later dates neither trains on nor scores {', nor '.join(parts)}."


def _moment(attribute: Attribute, date: str) -> float:
    """What the user typed, as a value of the column."""
    if attribute.kind not in (Kind.DATE, Kind.NUMERIC):
        raise InputError(
            f"“{attribute.name}” holds neither dates nor numbers. Choose another column, or give "
            "this one the type date."
        )
    try:
        if attribute.kind is Kind.NUMERIC and math.isfinite(float(date)):
            return float(date)
        if _YEAR_FIRST.fullmatch(date):
            return float(np.datetime64(date, "ms").astype(np.int64))
    except ValueError:
        pass  # it is refused below, like any other spelling
    if attribute.kind is Kind.NUMERIC:
        raise InputError(f"“{attribute.name}” holds numbers, so give a number, not “{date}”.")
    raise InputError(f"Cannot read “{date}” as a date. Write year-month-day, as in 2021-03-31.")
