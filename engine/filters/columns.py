"""Filters that change columns in a fixed way."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, label_codes
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import take_columns
from fitbench.engine.data.files.matching import relabelled
from fitbench.engine.data.files.notes import listed, quoted
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.filters.base import ColumnFilter, FittedFilter, plain_value, with_columns
from fitbench.engine.filters.bins import WAYS, even_cuts
from fitbench.engine.filters.changes import Binning, ChangedColumns, ColumnChange


@stored("kept-columns")
@dataclass(frozen=True)
class KeptColumns(FittedFilter):
    """Takes every other column out of the table."""

    columns: tuple[int, ...]

    def apply(self, table: Table) -> Table:
        kept = list(self.columns)
        return replace(
            table,
            attributes=tuple(table.attributes[index] for index in kept),
            values=take_columns(table.values, kept),
            class_index=kept.index(table.class_index),
            group_index=None if table.group_index is None else kept.index(table.group_index),
        )


class Remove(ColumnFilter):
    """Removes the named attributes."""

    title = "Remove attributes"
    help = "Take attributes out of the table. One that groups the rows stays, for that alone."
    kind: Literal["remove"] = "remove"
    names: tuple[str, ...] = setting((), "Attributes", "Those to remove.", among="attributes")

    def fit(self, table: Table) -> FittedFilter:
        # The groups' column is never learned from, and without it people would span the folds.
        removed = set(map(table.index_of, self.names)) - {table.group_index}
        if table.class_index in removed:
            raise InputError("The class cannot be removed. Choose another class first.")
        return KeptColumns(tuple(at for at in range(len(table.attributes)) if at not in removed))

    def involves(self, table: Table) -> set[str]:
        return set(self.names)


class Keep(ColumnFilter):
    """Removes all but the named attributes."""

    title = "Keep attributes"
    help = "Take all other attributes out of the table. The class and the groups stay."
    kind: Literal["keep"] = "keep"
    names: tuple[str, ...] = setting((), "Attributes", "Those to keep.", among="attributes")

    def fit(self, table: Table) -> FittedFilter:
        kept = {*map(table.index_of, self.names), table.class_index, table.group_index}
        return KeptColumns(tuple(sorted(index for index in kept if index is not None)))

    def involves(self, table: Table) -> set[str]:
        others = {each.name for each in table.attributes} - {table.class_attribute.name}
        return others - set(self.names)


class SingleColumnFilter(ColumnFilter):
    """A filter that changes the attribute called `name`."""

    name: str

    def involves(self, table: Table) -> set[str]:
        return {self.name}


class ChangeType(SingleColumnFilter):
    """Gives an attribute another type."""

    title = "Change a type"
    help = "Make numbers into labels, text into numbers, and so on."
    kind: Literal["type"] = "type"
    name: str = setting("", "Attribute", "The one to change.", among="attributes")
    to: Kind = setting(
        Kind.NOMINAL,
        "New type",
        "Text is shown but never learned from.",
        choices={kind: kind.value for kind in Kind},
    )

    def fit(self, table: Table) -> FittedFilter:
        index = table.index_of(self.name)
        old, column = table.attributes[index], table.values[:, index]
        new = Attribute(old.name, self.to, in_use=old.in_use or old.kind is Kind.TEXT)
        if self.to in (Kind.NOMINAL, Kind.TEXT):
            new = replace(new, labels=_labels_of(old, column))
        return Converted(index, new)


def _labels_of(attribute: Attribute, column: Floats) -> tuple[str, ...]:
    return attribute.labels or tuple(map(attribute.text, np.unique(column[~np.isnan(column)])))


@stored("converted")
@dataclass(frozen=True)
class Converted(FittedFilter):
    """Gives one column the type, and any labels, of `attribute`."""

    column: int
    attribute: Attribute

    def apply(self, table: Table) -> Table:
        old, new = table.attributes[self.column], self.attribute
        values = table.values[:, self.column]
        if new.kind is Kind.TEXT:  # a text that training never met is still a text
            new = replace(new, labels=_labels_of(old, values))
        if new.kind in (Kind.NOMINAL, Kind.TEXT):
            values, unknown = relabelled(values, old, new)
            if unknown:
                table = self._noting(table, listed(unknown))
        elif old.labels:
            values, table = _parsed(old, values, new.kind), without_unused_note(table, old.name)
        return with_columns(table, {self.column: (new, values)})

    def _noting(self, table: Table, unknown: str) -> Table:
        if self.column == table.class_index:
            raise InputError(f"{table.name} has the class {unknown}, unknown in training.")
        if not (self.attribute.in_use and self.attribute.is_nominal):
            return table
        note = f"{quoted(self.attribute.name)} has {unknown}, unknown in training: read as missing."
        return replace(table, notes=(*table.notes, note))


def without_unused_note(table: Table, name: str) -> Table:
    """Once a column has been made numbers, the note that stray values keep it unused is untrue."""
    starts = tuple(f"{quoted(name)} is {kind} but for " for kind in (Kind.NUMERIC, Kind.DATE))
    return replace(table, notes=tuple(note for note in table.notes if not note.startswith(starts)))


def _parsed(attribute: Attribute, codes: Floats, kind: Kind) -> Floats:
    values = np.full(len(attribute.labels) + 1, np.nan)
    places = label_codes(codes)
    for code in np.unique(places[places >= 0]):
        text = attribute.labels[code]
        value = plain_value(text, kind)
        if value is None:
            advice = "Set the column's type, or what counts as missing, in File → Import options."
            if kind is Kind.NUMERIC:
                advice += " For values such as <0.5, use the filter “Read lab values”."
            raise InputError(
                f"{quoted(text)} in {quoted(attribute.name)} is not a plain {kind} value. {advice}"
            )
        values[code] = value
    return values[places]


class Relabel(SingleColumnFilter):
    """Renames labels, and so may merge them."""

    title = "Merge or rename labels"
    help = "Give one or more labels a new name. Labels with one name are one label."
    kind: Literal["relabel"] = "relabel"
    name: str = setting("", "Attribute", "The one whose labels change.", among="nominal")
    labels: tuple[str, ...] = setting((), "Labels", "Those to merge or rename.", among="labels")
    to: str = setting("other", "New label", "It may be one that exists.", min_length=1)

    @property
    def summary(self) -> str:
        return f"In {self.name}, {', '.join(self.labels)} → {self.to}"

    def fit(self, table: Table) -> FittedFilter:
        index = table.index_of(self.name)
        old = table.attributes[index]
        unknown = [label for label in self.labels if label not in old.labels]
        if unknown:
            raise InputError(f"{quoted(self.name)} has no label {listed(unknown)}.")
        return ChangedColumns((index,), (Renaming(self.labels, self.to),))


@stored("renaming")
@dataclass(frozen=True)
class Renaming(ColumnChange):
    """Gives some labels one new name."""

    labels: tuple[str, ...]
    to: str

    def apply(self, attribute: Attribute, column: Floats) -> tuple[Attribute, Floats]:
        if not attribute.labels:
            return attribute, column
        chosen = set(self.labels)
        texts = [self.to if label in chosen else label for label in attribute.labels]
        places = {text: code for code, text in enumerate(dict.fromkeys(texts))}
        codes = np.array([*map(places.get, texts), None], float)
        return replace(attribute, labels=tuple(places)), codes[label_codes(column)]


class BinClass(SingleColumnFilter):
    """Cuts a continuous class into ranges."""

    title = "Cut the class into bins"
    help = (
        "Turn a continuous class into a few ranges. They define the task, so all folds share them."
    )
    kind: Literal["bin-class"] = "bin-class"
    name: str = setting("", "Attribute", "The continuous class.", among="numeric")
    bins: int = setting(3, "Bins", "How many ranges.", ge=2, le=1000)
    way: Literal["width", "frequency"] = setting(
        "frequency", "Ranges of", "Equally wide, or holding equally many rows.", choices=WAYS
    )

    def fit(self, table: Table) -> FittedFilter:
        index = table.index_of(self.name)
        if table.attributes[index].labels:
            raise InputError(f"{quoted(self.name)} is not numeric, so it cannot be cut into bins.")
        cuts = even_cuts(table.values[:, index], table.weights, self.bins, self.way)
        return ChangedColumns((index,), (Binning(cuts),))
