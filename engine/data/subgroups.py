"""Parting rows by the values of one column, which need not be an input."""

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.table import Attribute, Kind, Table

MOST_LABELS = 50
MOST_NUMBERS = 10  # more distinct numbers or dates than this are cut at their quartiles
NO_VALUE = "(no value)"


def subgroup_columns(table: Table) -> list[str]:
    """The names of the columns that rows can be parted by."""
    return [
        attribute.name
        for index, attribute in enumerate(table.attributes)
        if index != table.class_index and len(attribute.labels) <= MOST_LABELS
    ]


def check_subgroup_column(table: Table, name: str) -> None:
    """Raise an error that says why, if the rows cannot be parted by this column."""
    index = table.index_of(name)
    if index == table.class_index:
        raise InputError(f"“{name}” is the class. Choose another column for the subgroups.")
    if name not in subgroup_columns(table):
        raise InputError(
            f"“{name}” has {len(table.attributes[index].labels):,} values. "
            f"For subgroups, choose a column with at most {MOST_LABELS}."
        )


def subgroups(table: Table, rows: Ints, name: str) -> dict[str, Mask]:
    """Each subgroup's title, and which of these rows it holds. Rows with no value come last."""
    index = table.index_of(name)
    values = table.values[:, index][rows]
    known = ~np.isnan(values)
    titles, numbers = _parts(table.attributes[index], values[known])
    part = np.full(len(values), len(titles))
    part[known] = numbers
    return {title: part == number for number, title in enumerate([*titles, NO_VALUE])}


def _parts(attribute: Attribute, values: Floats) -> tuple[list[str], Ints]:
    """The subgroups' titles, and the number of each value's subgroup."""
    distinct, numbers = np.unique(values, return_inverse=True)
    if attribute.kind in (Kind.NOMINAL, Kind.TEXT) or len(distinct) <= MOST_NUMBERS:
        return [attribute.text(value) for value in distinct], numbers
    ends = np.unique(np.quantile(values, [0.25, 0.5, 0.75, 1], method="inverted_cdf"))
    starts = [distinct[0], *distinct[np.searchsorted(distinct, ends[:-1], side="right")]]
    titles = [
        attribute.text(start) + (f" to {attribute.text(end)}" if end > start else "")
        for start, end in zip(starts, ends, strict=True)
    ]
    return titles, np.searchsorted(ends, values)
