"""A row to be explained: where it is from, which model answered it, and what has been changed."""

from dataclasses import dataclass, field, replace

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.cells import SparseCells
from fitbench.engine.data.files.matching import positions
from fitbench.engine.data.files.notes import listed
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.filters.base import plain_value
from fitbench.engine.result import Result
from fitbench.engine.studies.explain.mixing import holding

MISSING = "?"


@dataclass(frozen=True, eq=False)
class Case:
    """One row of the run's table, of its test file or of a new file, as prepared."""

    table: Table
    row: int
    split: int | None = None  # the fold whose model is asked; None is the model from all rows
    changes: dict[int, str] = field(default_factory=dict)  # what was typed, by column

    def __post_init__(self) -> None:
        if not 0 <= self.row < len(self.table):
            rows = counted(len(self.table), "row")
            raise InputError(f"There is no row {self.row + 1}: {self.table.name} has {rows}.")

    @classmethod
    def answered(cls, result: Result, table: Table, row: int, entry: int | None = None) -> "Case":
        """With the model that gave the row its answer: at `entry` in the predictions, or first."""
        has_folds = result.recipe.test.models(result.table) > 1
        entries = np.flatnonzero(result.predictions.rows == row)
        if not has_folds or table is not result.tested or not len(entries):
            return cls(table, row)
        place = entries[0] if entry is None else entry
        return cls(table, row, int(result.predictions.splits[place]))

    @property
    def title(self) -> str:
        """Such as “row 5 of iris”."""
        return f"row {self.row + 1:,} of {self.table.name}"

    def text(self, column: int) -> str:
        """One of its values, as typed or else as the file has it."""
        own = self.table.attributes[column].text(self.table.values[self.row, column])
        return self.changes.get(column, own)

    def changed(self, column: int, text: str) -> "Case":
        """With another value for one attribute. An empty text, or “?”, is a missing value."""
        attribute, text = self.table.attributes[column], text.strip() or MISSING
        if attribute.kind is not Kind.TEXT:
            text = attribute.text(_value(attribute, text))
        others = {at: typed for at, typed in self.changes.items() if at != column}
        plain = replace(self, changes=others)
        if text == plain.text(column):
            return plain
        return replace(self, changes=others | {column: text})

    def alone(self) -> "Case":
        """The same, in a table of its own that is quick to send to a worker."""
        attributes, cells = list(self.table.attributes), np.array(self.table.values[[self.row]])
        for column, attribute in enumerate(attributes):
            if attribute.kind is Kind.TEXT and not np.isnan(cells[0, column]):
                attributes[column] = replace(attribute, labels=(attribute.text(cells[0, column]),))
                cells[0, column] = 0
        table = holding(replace(self.table, attributes=tuple(attributes)), cells)
        return replace(self, table=table, row=0)

    def after(self, table: Table, rows: Ints) -> Table:
        """Some rows of the run's table, then this row as it was, and then as changed.

        Each file numbers its texts in its own way, so those are numbered anew.
        """
        cells = np.vstack([table.values[rows], self.table.values[[self.row, self.row]]])
        attributes = list(table.attributes)
        for column, attribute in enumerate(attributes):
            if attribute.kind is Kind.TEXT:
                own = self.table.attributes[column].text(cells[-1, column])
                texts = [*map(attribute.text, cells[:-2, column]), own, self.text(column)]
                labels = tuple(dict.fromkeys(text for text in texts if text != MISSING))
                attributes[column] = replace(attribute, labels=labels)
                cells[:, column] = [np.nan if x == MISSING else labels.index(x) for x in texts]
            elif column in self.changes:
                cells[-1, column] = _value(attribute, self.changes[column])
        held = SparseCells.of(cells) if table.is_sparse else np.asfortranarray(cells)
        return holding(replace(table, attributes=tuple(attributes)), held)


def _value(attribute: Attribute, text: str) -> float:
    if text == MISSING:
        return np.nan
    if attribute.is_nominal:
        (place,) = positions([text], attribute.labels)
        if place is None:
            raise InputError(f"“{attribute.name}” is one of {listed(attribute.labels)}.")
        return place
    value = plain_value(text, attribute.kind)
    if value is None:
        example = "2021-04-03" if attribute.kind is Kind.DATE else "1234.5"
        raise InputError(f"Write “{attribute.name}” like {example}, or ? for a missing value.")
    return value
