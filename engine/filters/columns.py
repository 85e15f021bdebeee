"""Filters that change columns in a fixed way."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, label_codes
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import setting
from fitbench.engine.data.files.matching import relabelled
from fitbench.engine.data.files.notes import listed, quoted
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.filters.base import Filter, Step, plain_value, with_columns
from fitbench.engine.filters.bins import WAYS, binned, even_cuts


def _only(kept: list[int], table: Table) -> Table:
    if table.class_index not in kept:
        raise InputError("The class cannot be removed. Choose another class first.")
    return replace(
        table,
        attributes=tuple(table.attributes[index] for index in kept),
        values=np.asfortranarray(table.values[:, kept]),
        class_index=kept.index(table.class_index),
        group_index=None if table.group_index is None else kept.index(table.group_index),
    )


class Remove(Filter):
    title = "Remove attributes"
    help = "Take attributes out of the table."
    kind: Literal["remove"] = "remove"
    names: tuple[str, ...] = setting((), "Attributes", "Those to remove.", among="attributes")

    def fit(self, table: Table) -> Step:
        removed = set(map(table.index_of, self.names))
        if table.group_index in removed:
            raise InputError(
                "That attribute groups the rows. Choose “No groups” in Classify first."
            )
        return partial(_only, [at for at in range(len(table.attributes)) if at not in removed])


class Keep(Filter):
    title = "Keep attributes"
    help = "Take all other attributes out of the table. The class and the groups stay."
    kind: Literal["keep"] = "keep"
    names: tuple[str, ...] = setting((), "Attributes", "Those to keep.", among="attributes")

    def fit(self, table: Table) -> Step:
        kept = {*map(table.index_of, self.names), table.class_index, table.group_index}
        return partial(_only, sorted(index for index in kept if index is not None))


class ChangeType(Filter):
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

    def fit(self, table: Table) -> Step:
        index = table.index_of(self.name)
        old, column = table.attributes[index], table.values[:, index]
        new = Attribute(old.name, self.to, in_use=old.in_use or old.kind is Kind.TEXT)
        if self.to in (Kind.NOMINAL, Kind.TEXT):
            distinct = np.unique(column[~np.isnan(column)])
            new = replace(new, labels=old.labels or tuple(map(old.text, distinct)))
        return partial(_converted, index, new)


def _converted(index: int, new: Attribute, table: Table) -> Table:
    old, column = table.attributes[index], table.values[:, index]
    if new.kind in (Kind.NOMINAL, Kind.TEXT):
        column, unknown = relabelled(column, old, new)
        if unknown and index == table.class_index:
            raise InputError(f"{table.name} has the class {listed(unknown)}, unknown in training.")
        if unknown and new.in_use and new.is_nominal:
            note = (
                f"{quoted(new.name)} has {listed(unknown)}, unknown in training: read as missing."
            )
            table = replace(table, notes=(*table.notes, note))
    elif old.labels:
        column = _parsed(old, column, new.kind)
    return with_columns(table, {index: (new, column)})


def _parsed(attribute: Attribute, codes: Floats, kind: Kind) -> Floats:
    values = np.full(len(attribute.labels) + 1, np.nan)
    places = label_codes(codes)
    for code in np.unique(places[places >= 0]):
        text = attribute.labels[code]
        if (value := plain_value(text, kind)) is None:
            raise InputError(
                f"{quoted(text)} in {quoted(attribute.name)} is not a plain {kind} value. "
                "Set the column's type, or what counts as missing, in File → Import options."
            )
        values[code] = value
    return values[places]


class Relabel(Filter):
    title = "Merge or rename labels"
    help = "Give one or more labels a new name. Labels with one name are one label."
    kind: Literal["relabel"] = "relabel"
    name: str = setting("", "Attribute", "The one whose labels change.", among="nominal")
    labels: tuple[str, ...] = setting((), "Labels", "Those to merge or rename.", among="labels")
    to: str = setting("other", "New label", "It may be one that exists.", min_length=1)

    @property
    def summary(self) -> str:
        return f"In {self.name}, {', '.join(self.labels)} → {self.to}"

    def fit(self, table: Table) -> Step:
        index = table.index_of(self.name)
        old = table.attributes[index]
        if unknown := [label for label in self.labels if label not in old.labels]:
            raise InputError(f"{quoted(self.name)} has no label {listed(unknown)}.")
        return partial(self._renamed, index)

    def _renamed(self, index: int, table: Table) -> Table:
        old, chosen = table.attributes[index], set(self.labels)
        if not old.labels:
            return table
        texts = [self.to if label in chosen else label for label in old.labels]
        places = {text: code for code, text in enumerate(dict.fromkeys(texts))}
        codes = np.array([*map(places.get, texts), None], float)
        column = codes[label_codes(table.values[:, index])]
        return with_columns(table, {index: (replace(old, labels=tuple(places)), column)})


class BinClass(Filter):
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

    def fit(self, table: Table) -> Step:
        index = table.index_of(self.name)
        if table.attributes[index].labels:
            raise InputError(f"{quoted(self.name)} is not numeric, so it cannot be cut into bins.")
        cuts = even_cuts(table.values[:, index], table.weights, self.bins, self.way)
        attribute = table.attributes[index]
        return lambda rows: with_columns(
            rows, {index: binned(attribute, rows.values[:, index], cuts)}
        )
