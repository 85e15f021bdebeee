"""Finding an edited row again, after its file has changed."""

from collections.abc import Sequence

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.data.files.roles import counts_rows, looks_like_id
from fitbench.engine.data.table import Table
from fitbench.engine.filters.base import plain_value
from fitbench.engine.filters.edits import Edit, cell_text


def followed(edit: Edit, old: Table, new: Table) -> Edit | None:
    """The same edit to the same row of `new`; None if that row cannot be told for certain.

    The row is the one with the same cells, row counters aside. A correction also follows an ID
    that no other row has, so long as the corrected cell itself is as it was.
    """
    names = {each.name for each in new.attributes}
    shared = [each.name for each in old.attributes if each.name in names]
    if 2 * len(shared) <= len(old.attributes) or (edit.name and edit.name not in shared):
        return None
    steady = [name for name in shared if not _is_row_counter(old, old.index_of(name))]
    keys = [shared, steady]
    identifiers = [name for name in steady if looks_like_id(name)]
    if edit.name and identifiers and len(_rows_like(old, edit.row, identifiers, old)) == 1:
        keys.append([*identifiers, edit.name])
    for key in filter(None, keys):
        twins, found = _rows_like(old, edit.row, key, old), _rows_like(old, edit.row, key, new)
        if len(twins) == len(found):  # rows that are all alike keep their order
            row = int(found[np.searchsorted(twins, edit.row)])
            return Edit.of(new, row, edit.name, edit.value)
    return None


def _is_row_counter(table: Table, index: int) -> bool:
    return not table.attributes[index].labels and counts_rows(table.values[:, index])


def _rows_like(source: Table, row: int, names: Sequence[str], among: Table) -> Ints:
    """The rows of `among` that have this row's cells in the named columns."""
    rows = np.arange(len(among))
    for name in names:
        own, index = source.index_of(name), among.index_of(name)
        column = among.values[:, index][rows]
        if np.isnan(source.values[row, own]):
            rows = rows[np.isnan(column)]
        else:
            rows = rows[np.isin(column, _values_like(source, row, own, among, index))]
    return rows


def _values_like(source: Table, row: int, own: int, among: Table, index: int) -> list[float]:
    """A column may have changed its type, and then 7 is the same as "7.0"."""
    old, new = source.attributes[own], among.attributes[index]
    text, value = cell_text(source, row, own), float(source.values[row, own])
    if not new.labels:
        number = plain_value(text, new.kind) if old.labels else value
        return [] if number is None else [number]
    if old.labels:
        return [new.labels.index(text)] if text in new.labels else []
    return [code for code, label in enumerate(new.labels) if plain_value(label, old.kind) == value]
