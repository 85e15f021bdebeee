"""A table's columns, sorted and coded once for all its folds."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.tree.kernels import Array
from fitbench.engine.learners.tree.kernels.lists import GAP, TINY_SPAN, Sorted
from fitbench.engine.learners.tree.kernels.splitting import (
    CLASS_SHIFT,
    MISSING_RANK,
    RANK_SHIFT,
    ROW_MASK,
)

MOST_COUNTERS = 200_000_000  # labels × classes


@dataclass(frozen=True)
class Coded:
    """A table's columns, in the forms that the kernels read."""

    classes: Array
    sorted: Sorted
    labels: Array  # by column: how many, or −1 if it is not nominal
    places: Array  # by column: its place among the nominal ones
    cells: Array
    cell_starts: Array
    xlogx: tuple[Array, Array]  # of the whole numbers, and its rises
    has_missing: Array  # by column

    def repeating(self, copies: Array) -> "Coded":
        """With each row listed this many times, as a bag has it, and nothing sorted again."""
        times = copies.take(self.sorted.entries[: self.sorted.entry_starts[-1]] & ROW_MASK)
        entries = self.sorted.entries[: len(times)].repeat(times)
        starts = np.append(0, times.cumsum())[self.sorted.entry_starts]
        return replace(self, sorted=self.sorted._replace(entries=entries, entry_starts=starts))


def coded(table: Table, context: Context) -> Coded:
    """Shared by tables with the same cells, as when attributes are being selected."""
    version = table.class_index, tuple([each.kind for each in table.attributes])
    return context.shared(table.values, "sorted columns", version, lambda: _code(table))


def columns_of(table: Table) -> Array:
    """Always read-only and contiguous, so that the kernels are compiled for one type."""
    values = np.ascontiguousarray(table.values.T, float).view()
    values.flags.writeable = False
    return values


def _code(table: Table) -> Coded:
    class_count = len(table.class_attribute.labels)
    labels = np.array([len(each.labels) if each.is_nominal else -1 for each in table.attributes])
    nominal = np.flatnonzero(labels >= 0)
    cell_starts = np.append(0, np.cumsum(labels[nominal] + 1)) * class_count
    if len(table) > ROW_MASK or cell_starts[-1] > MOST_COUNTERS:
        raise InputError(
            f"A tree takes up to {ROW_MASK:,} rows, and {MOST_COUNTERS:,} labels × classes. "
            "Take a sample of the rows, or leave out the attributes with the most labels."
        )
    classes = table.classes.clip(min=0).astype(np.uint16)
    cells = np.empty((len(nominal), len(table)), np.int32)
    for codes, column in zip(cells, nominal, strict=True):  # missing comes last
        np.fmin(table.values[:, column], labels[column], out=codes, casting="unsafe")
    cells *= class_count
    cells += cell_starts[:-1, None].astype(np.int32)
    cells = np.ascontiguousarray(cells.T).view(np.uint32)
    whole = np.arange(len(table) + 1.0)
    xlogx = whole * np.log2(np.maximum(whole, 1))
    logs = xlogx, np.diff(xlogx, prepend=0)
    places = np.cumsum(labels >= 0) - 1
    has_missing = np.isnan(np.min(table.values, axis=0))
    ordered = _sort(table, classes)
    return Coded(classes, ordered, labels, places, cells, cell_starts, logs, has_missing)


def _sort(table: Table, classes: Array) -> Sorted:
    tails = classes.astype(np.int64) << CLASS_SHIFT | np.arange(len(table))
    numeric = [each.kind in (Kind.NUMERIC, Kind.DATE) for each in table.attributes]
    entries = np.empty(len(table) * sum(numeric), np.int64)  # only what is filled takes memory
    distinct = np.empty(len(entries) + len(numeric))
    entry_starts, distinct_starts, crowds = np.zeros((3, len(numeric) + 1), np.int64)
    is_fine = np.zeros(len(numeric), bool)
    for column, is_numeric in enumerate(numeric):
        entry_starts[column + 1] = entry_starts[column]
        distinct_starts[column + 1] = distinct_starts[column]
        if is_numeric:
            listed, values = _sort_column(table.values[:, column], tails)
            closest = np.diff(values / 2).min(initial=np.inf)  # halved, against overflow
            is_fine[column] = closest < TINY_SPAN
            if closest <= GAP:
                reach = np.searchsorted(values, values + GAP, side="right")
                crowds[column] = (reach - np.arange(len(values))).max() - 1
            entry_starts[column + 1] += len(listed)
            distinct_starts[column + 1] += len(values)
            entries[entry_starts[column] : entry_starts[column + 1]] = listed
            distinct[distinct_starts[column] : distinct_starts[column + 1]] = values
    return Sorted(entries, entry_starts, distinct, distinct_starts, crowds, is_fine)


def _sort_column(column: Floats, tails: Array) -> tuple[Array, Floats]:
    lowest = np.fmin.reduce(column, initial=np.inf)
    rows = np.flatnonzero(column > lowest)
    rows = rows[np.argsort(column[rows])]
    ordered = np.append(lowest, column[rows])
    rises = ordered[1:] > ordered[:-1]
    known = np.cumsum(rises) << RANK_SHIFT | tails[rows]
    entries = np.append(known, MISSING_RANK << RANK_SHIFT | tails[np.isnan(column)])
    entries.sort()  # by class within each value
    return entries, np.append(lowest if len(rows) else 0.0, ordered[1:][rises])
