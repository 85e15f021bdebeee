"""Corrections to single cells, and deletions of single rows.

They are made to the table as read, before any filter, so a formula sees a corrected cell. Test and
prediction files never have them.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import Settings
from fitbench.engine.data.files.matching import positions, relabelled
from fitbench.engine.data.table import Table
from fitbench.engine.filters.base import typed_value, with_columns

MISSING_TEXTS = "", "?"


class Edit(Settings):
    """Gives the cell of the attribute `name` a new `value`; or, without a name, deletes the row."""

    row: int = Field(ge=0)  # in the table as read
    checksum: str  # of that row, so that no other row is ever changed in its place
    name: str | None = None
    was: str = ""
    value: str = ""

    @classmethod
    def of(cls, source: Table, row: int, name: str | None = None, value: str = "") -> "Edit":
        """An edit to this row of a table as read."""
        was = "" if name is None else cell_text(source, row, source.index_of(name))
        checksum = _checksum(source, row)
        return cls(row=row, checksum=checksum, name=name, was=was, value=value.strip())

    @property
    def summary(self) -> str:
        """One line, for the list of filters and for reports."""
        if self.name is None:
            return f"Delete row {self.row + 1:,} as read"
        change = f"{self.was} → {self.value or '?'}"
        return f"Correct {self.name} in row {self.row + 1:,} as read: {change}"


def cell_text(table: Table, row: int, index: int) -> str:
    """One cell as users read it."""
    return table.attributes[index].text(float(table.values[row, index]))


def _checksum(table: Table, row: int) -> str:
    cells = zip(table.attributes, table.values[row, :].tolist(), strict=True)
    texts = [attribute.text(value) for attribute, value in cells]
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]


def with_edit(edits: Sequence[Edit], new: Edit) -> tuple[Edit, ...]:
    """The edits and a new one, which takes the place of any to the same cell."""
    others = [each for each in edits if (each.row, each.name) != (new.row, new.name)]
    changes_nothing = new.name is not None and (new.value or "?") == new.was
    return tuple(others) if changes_nothing else (*others, new)


def remaining_rows(source: Table, edits: Sequence[Edit]) -> Ints:
    """The rows that are not deleted."""
    return np.delete(np.arange(len(source)), [each.row for each in edits if each.name is None])


def edited(source: Table, edits: Sequence[Edit]) -> Table:
    """The table with these edits. An edit to a row that has since changed is refused."""
    if not edits:
        return source
    corrections: dict[int, dict[int, str]] = {}
    for each in edits:
        if each.row >= len(source) or _checksum(source, each.row) != each.checksum:
            raise InputError(
                f"“{each.summary}” was made for another row than {source.name} has there. Remove "
                "it, or use Reload in the window, which follows the row."
            )
        if each.name is not None:
            corrections.setdefault(source.index_of(each.name), {})[each.row] = each.value
    table = source
    for index, texts in corrections.items():
        table = _corrected(table, index, texts)
    rows = remaining_rows(source, edits)
    if not len(rows):
        raise InputError("That would leave no rows.")
    if len(rows) < len(table):
        table = table.take(rows)
    return _without_emptied_labels(table, source, sorted({each.row for each in edits}))


def _corrected(table: Table, index: int, texts: dict[int, str]) -> Table:
    attribute, column = table.attributes[index], table.values[:, index].copy()
    for row, text in texts.items():
        if text in MISSING_TEXTS:
            column[row] = np.nan
        elif attribute.labels:
            (place,) = positions([text], attribute.labels)
            if place is None:
                place = len(attribute.labels)
                attribute = replace(attribute, labels=(*attribute.labels, text))
            column[row] = place
        else:
            column[row] = typed_value(text, attribute.kind)
    return with_columns(table, {index: (attribute, column)})


def _without_emptied_labels(table: Table, source: Table, rows: list[int]) -> Table:
    """A mistyped label must not live on as a class with no rows. A declared label stays."""
    if source.reading.is_declared:
        return table
    changes = {}
    for index, attribute in enumerate(table.attributes):
        if not attribute.is_nominal:
            continue
        column = table.values[:, index]
        emptied = np.setdiff1d(source.values[:, index][rows], column)
        gone = set(emptied[~np.isnan(emptied)].astype(int).tolist())
        labels = tuple(label for code, label in enumerate(attribute.labels) if code not in gone)
        if gone and labels:
            new = replace(attribute, labels=labels)
            changes[index] = new, relabelled(column, attribute, new)[0]
    return with_columns(table, changes) if changes else table
