"""A sheet's rows below its header, without what surrounds them."""

from collections.abc import Iterable, Sequence
from itertools import islice
from statistics import median_high

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitbench.engine.core.arrays import Ints, Mask
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.notes import Notes, listed
from fitbench.engine.data.files.roles import distinct_names
from fitbench.engine.data.files.sheets.cells import holds
from fitbench.engine.data.files.sheets.evidence import is_figure
from fitbench.engine.data.files.sheets.header import Header
from fitbench.engine.data.files.sheets.labels import unmarked
from fitbench.engine.data.files.sheets.remarks import summaries_and_remarks
from fitbench.engine.data.files.sheets.sheet import Record, Sheet, as_text

_CELLS_AT_ONCE = 200_000


def columns_of(records: Iterable[Record], header: Header, notes: Notes) -> tuple[pa.Table, Ints]:
    """The records after the header, padded to one width, and their lines."""
    rows = (record for record in records if record[0] > header.last_line and any(record[1]))
    parts: list[pa.Table] = []
    lines: list[int] = []
    lengths: list[int] = []
    width = max(len(header.names), 1)
    while True:
        block = list(islice(rows, _CELLS_AT_ONCE // width + 1))
        if not block:
            break
        width = max(width, *(len(cells) for _, cells in block))
        limits.check_shape(len(lines) + len(block), width)
        lines += [line for line, _ in block]
        lengths += [len(cells) for _, cells in block]
        padded = (cells + [""] * (width - len(cells)) for _, cells in block)
        columns = enumerate(zip(*padded, strict=True))
        parts.append(pa.table({str(at): pa.array(cells, pa.string()) for at, cells in columns}))
    if not parts:
        raise InputError("It has no rows below its header.")
    table = pa.concat_tables(parts, promote_options="default")
    named = len(np.trim_zeros([len(name) for name in header.names], "b"))
    short = np.array(lines)[np.array(lengths) < (named or median_high(lengths))].tolist()
    if short:
        notes.add("Some rows end early, so their last values are missing", short)
    filled = [column.fill_null("") for column in table.columns]
    return pa.table(filled, table.column_names), np.array(lines)


def sheet_of(table: pa.Table, lines: Ints, header: Header, notes: Notes) -> Sheet:
    """Without empty rows and columns, repeated headers, summaries and remarks."""
    names = [unmarked(" ".join(name.split())) for name in header.names]
    keep = ~_rows_equal_to(table, [""] * table.num_columns)
    for row in header.rows:
        repeats = _rows_equal_to(table, row)
        if repeats.any():
            notes.add("Skipped a repeated header", lines[repeats].tolist())
            keep &= ~repeats
    if not keep.any():
        raise InputError("It has no rows below its header.")
    used = _used_columns(table, names, keep)
    named = [at for at in used if at < len(names)] or used
    _skip_summaries_and_remarks(table.select(named), lines, keep, notes)
    used = _used_columns(table, names, keep)
    if not keep.all():
        table, lines = table.filter(keep), lines[keep]

    if names and len(names) == used[-1] == table.num_columns - 1 and _names_rows(table):
        notes.add("The header is one name short, so the first column is taken to name the rows")
        names.insert(0, "")
        used = list(range(len(names)))
    if names and used[-1] >= len(names):
        _refuse_extra_values(table, lines, len(names))
    unnamed = "unnamed" if names else "column"
    names += [""] * (table.num_columns - len(names))
    titles = [names[at] or f"{unnamed} {at - used[0] + 1}" for at in used]
    columns = [table.column(at) for at in used]
    has_header = bool(header.names)
    return Sheet(distinct_names(titles, notes), columns, lines, has_header, kinds=header.kinds)


def _equals(column: pa.ChunkedArray, text: str) -> Mask:
    """Which cells are this text, outer spaces aside."""
    if column.type != pa.string():
        return np.zeros(len(column), bool) if text else np.array(column.is_null())
    if not text:
        return np.array(pc.or_(pc.equal(column, ""), pc.utf8_is_space(column)))
    if holds(column, " "):
        column = pc.utf8_trim_whitespace(column)
    return np.array(pc.equal(column, text))


def _rows_equal_to(table: pa.Table, cells: Sequence[str]) -> Mask:
    """The first cell rules out nearly every row, so only the rest are compared further."""
    equal = _equals(table.column(0), cells[0])
    for column, cell in zip(table.columns[1:], cells[1:], strict=False):
        if not equal.any():
            break
        equal[equal] = _equals(column.filter(equal), cell)
    return equal


def _used_columns(table: pa.Table, names: list[str], keep: Mask) -> list[int]:
    """Those that have a name or a value."""
    return [
        at
        for at, column in enumerate(table.columns)
        if any(names[at : at + 1]) or not _equals(column, "")[keep].all()
    ]


def _skip_summaries_and_remarks(table: pa.Table, lines: Ints, keep: Mask, notes: Notes) -> None:
    unfinished = np.flatnonzero(keep & _equals(table.columns[-1], ""))
    found = summaries_and_remarks(table, lines, np.flatnonzero(keep), unfinished)
    summaries = [row for row, name in found.items() if name]
    remarks = [row for row, name in found.items() if not name]
    if summaries:
        titles = listed(list(dict.fromkeys(found[row] for row in summaries)))
        notes.add(f"Skipped the summary rows {titles}", lines[summaries].tolist())
    if remarks:
        notes.add("Skipped remarks, which are no rows of the table", lines[remarks].tolist())
    keep[list(found)] = False


def _names_rows(table: pa.Table) -> bool:
    """As R writes them: the first column gives each row its own whole number or word."""
    first = as_text(table.column(0))
    is_distinct = len(set(first)) == len(first) > 2
    mostly_one_more = 2 * _equals(table.columns[-1], "").sum() < len(first)
    is_numbered = all(name.replace(".", "", 1).isdecimal() for name in first)  # a copy of 7 is 7.1
    is_numbered = is_numbered and 2 * sum(map(str.isdecimal, first)) > len(first)
    return is_distinct and mostly_one_more and (is_numbered or not any(map(is_figure, first)))


def _refuse_extra_values(table: pa.Table, lines: Ints, width: int) -> None:
    is_filled = np.array([~_equals(column, "") for column in table.columns[width:]])
    row = is_filled.any(axis=0).argmax()
    count = width + np.flatnonzero(is_filled[:, row])[-1] + 1
    raise InputError(
        f"Line {lines[row]} has {count} values for {width} columns. Put quotes round a value that "
        "holds the separator, or name the right separator or header row."
    )
