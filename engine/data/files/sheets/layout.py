"""A sheet's rows below its header, without what surrounds them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from statistics import median_high

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitbench.engine.arrays import Ints, Mask
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.notes import Notes, folded
from fitbench.engine.data.files.roles import distinct_names
from fitbench.engine.data.files.sheets.header import HEAD, Header, Record, filled_cells, is_figure
from fitbench.engine.data.files.sheets.labels import MISSING, NO_NUMBER
from fitbench.engine.errors import InputError

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)
_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Sheet:
    names: list[str]
    columns: list[pa.ChunkedArray]  # of text
    lines: Ints
    separator: str = ""
    siblings: tuple[str, ...] = ()  # a workbook's sheets


def columns_of(records: Iterable[Record], header: Header, notes: Notes) -> tuple[pa.Table, Ints]:
    """The records after the header, padded to one width."""
    rows = (record for record in records if record[0] > header.last_line and any(record[1]))
    parts, lines, lengths, width = [], list[int](), list[int](), max(len(header.names), 1)
    while block := list(islice(rows, _CELLS_AT_ONCE // width + 1)):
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
    named = len(np.trim_zeros([len(name.strip()) for name in header.names], "b"))
    if short := np.array(lines)[np.array(lengths) < (named or median_high(lengths))].tolist():
        notes.add("Some rows end early, so their last values are missing", short)
    return pa.table([each.fill_null("") for each in table.columns], table.column_names), np.array(
        lines
    )


def sheet_of(table: pa.Table, lines: Ints, header: Header, notes: Notes) -> Sheet:
    """Without empty rows and columns, repeated headers, and remarks or totals below the table."""
    names = [" ".join(name.split()) for name in header.names]
    is_filled = [
        pc.not_equal(pc.utf8_trim_whitespace(column), "").to_numpy() for column in table.columns
    ]
    if names and len(names) == len(is_filled) - 1 and is_filled[-1].all() and _names_rows(table):
        notes.add("The header is one name short, so the first column is taken to name the rows")
        names.insert(0, "")
    for filled in is_filled[len(names) :] if names else ():
        if filled.any():
            row = filled.argmax()
            raise InputError(
                f"Line {lines[row]} has {max(at for at, f in enumerate(is_filled, 1) if f[row])} "
                f"values for {len(names)} columns. Put quotes round a value that holds the "
                "separator, or name the right separator or header row."
            )
    names += [""] * (len(is_filled) - len(names))
    counts = np.sum(is_filled, axis=0)
    keep = counts > 0
    repeats = np.full(len(lines), bool(header.names))
    for name, column in zip(header.names, table.columns, strict=False):
        repeats &= repeats.any() and pc.equal(column, name).to_numpy()
    for skipped, what in (
        (np.flatnonzero(repeats), "a repeated header"),
        (
            np.flatnonzero(keep)[: bool(header.names) and _starts_with_units(table, keep)],
            "a row of units",
        ),
        (_footer(table, lines, counts), "what stands below the table"),
    ):
        if len(lines[skipped]):
            notes.add(f"Skipped {what}", lines[skipped].tolist())
            keep[skipped] = False
    if not keep.any():
        raise InputError("It has no rows below its header.")
    table = table if keep.all() else table.filter(keep)
    used = [at for at, filled in enumerate(is_filled) if names[at] or filled[keep].any()]
    blank = "column {}" if not header.names else "unnamed {}"
    titles = [names[at] or blank.format(number) for number, at in enumerate(used, 1)]
    return Sheet(distinct_names(titles, notes), [table.column(at) for at in used], lines[keep])


def _names_rows(table: pa.Table) -> bool:
    """As R writes them: the first column counts the rows, or gives each its own word."""
    first = table.column(0).to_pylist()
    counts = first == [str(row + 1) for row in range(len(first))]
    return len(first) > 2 and (
        counts or (len(set(first)) == len(first) and not any(map(is_figure, first)))
    )


def _starts_with_units(table: pa.Table, is_filled: Mask) -> bool:
    """No figures and no label that recurs, over rows that have figures: as in “kg, cm”."""
    first, *rest = (
        zip(*table.take(np.flatnonzero(is_filled)[:HEAD]).to_pydict().values(), strict=True)
        if is_filled.sum() > 2
        else [()]
    )
    words = 0
    for cell, *below in zip(first, *rest, strict=True):
        is_numeric = 2 * sum(map(is_figure, below)) > filled_cells(below)
        if is_figure(cell) or (cell.strip() and not is_numeric and cell in below):
            return False
        words += (
            is_numeric
            and folded(cell) not in MISSING | NO_NUMBER
            and not any(map(str.isdigit, cell[:2]))
        )
    return words > 1 or (words == 1 and folded(first[-1]) in MISSING | NO_NUMBER)


def _is_remark(text: str) -> bool:
    return text.startswith(("#", "```")) or len(text.split()) > 3


def _footer(table: pa.Table, lines: Ints, counts: Ints) -> Ints:
    """Remarks and lone cells after an empty line at the end, and a last row of totals."""
    rows = np.flatnonzero(counts)[-HEAD:]
    end = len(rows)
    if table.num_columns > 1:
        for at in range(len(rows) - 1, 0, -1):
            if counts[rows[at]] > 1:
                break
            if lines[rows[at]] > lines[rows[at - 1]] + 1:
                end = at
    while (
        end > 1
        and counts[rows[end - 1]] == 1 < table.num_columns
        and _is_remark(table.column(0)[rows[end - 1]].as_py())
    ):
        end -= 1
    if end > 2:
        first_cells = [cell.strip() for cell in table.column(0).take(rows[:end]).to_pylist()]
        end -= bool(_TOTAL.fullmatch(first_cells[-1])) and first_cells[-1] not in first_cells[:-1]
    return rows[end:]
