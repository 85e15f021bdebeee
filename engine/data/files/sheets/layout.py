"""A sheet's rows below its header, without what surrounds them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from statistics import median_high

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitbench.engine.core.arrays import Ints, Mask
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.notes import Notes, folded
from fitbench.engine.data.files.options import ReadOptions
from fitbench.engine.data.files.roles import distinct_names
from fitbench.engine.data.files.sheets.header import (
    HEAD,
    Header,
    Record,
    is_blank,
    is_figure,
    is_numeric,
)
from fitbench.engine.data.files.sheets.labels import unmarked, words_in

_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|average|mean):?", re.IGNORECASE)
_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Sheet:
    names: list[str]
    columns: list[pa.ChunkedArray]  # of text
    lines: Ints
    has_header: bool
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
        if spanning := [line for line, cells in block if "\n" in "".join(cells)]:
            notes.add(
                "A quoted value runs over several lines; check that no quote is stray", spanning
            )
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


def sheet_of(
    table: pa.Table, lines: Ints, header: Header, options: ReadOptions, notes: Notes
) -> Sheet:
    """Without empty rows and columns, repeated headers, and remarks or totals below the table."""
    names = [unmarked(" ".join(name.split())) for name in header.names]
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
            np.flatnonzero(keep)[
                : bool(header.names) and _starts_with_units(table, keep, words_in(options.missing))
            ],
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
    titles = [names[at] or blank.format(at - used[0] + 1) for at in used]
    return Sheet(
        distinct_names(titles, notes),
        [table.column(at) for at in used],
        lines[keep],
        bool(header.names),
    )


def _names_rows(table: pa.Table) -> bool:
    """As R writes them: the first column counts the rows, or gives each its own word."""
    first = table.column(0).to_pylist()
    counts = first == [str(row + 1) for row in range(len(first))]
    return len(first) > 2 and (
        counts or (len(set(first)) == len(first) and not any(map(is_figure, first)))
    )


def _starts_with_units(table: pa.Table, is_filled: Mask, missing: set[str]) -> bool:
    """No figures and no label that recurs, over rows that have figures: as in “kg, cm”."""
    if is_filled.sum() < 3:
        return False
    words, columns = 0, table.take(np.flatnonzero(is_filled)[:HEAD]).to_pydict().values()
    for cell, *below in columns:
        if is_figure(cell) or (not is_blank(cell) and cell in below):
            return False
        is_word = not is_blank(cell) and folded(cell) not in missing
        words += is_word and is_numeric(below) and not any(map(str.isdigit, cell[:2]))
    return words > 1 or (words == 1 and is_blank(cell))


def _footer(table: pa.Table, lines: Ints, counts: Ints) -> Ints:
    """Remarks at the end, and a last row of totals. Never a row that could be data."""
    rows = np.flatnonzero(counts)[-HEAD:]
    records, end = list(zip(*table.take(rows).to_pydict().values(), strict=True)), len(rows)
    firsts = [record[0].strip() for record in records]
    for at in range(len(rows) - 1 if table.num_columns > 1 else 0, 0, -1):
        text = "".join(records[at]).strip()
        if counts[rows[at]] > 1 or is_figure(text) or text in firsts[:at]:
            break
        is_apart = lines[rows[at]] > lines[rows[at - 1]] + 1
        if is_apart or text.startswith(("#", "```")) or (" " in text and is_numeric(firsts[:at])):
            end = at
    if end > 2 and _TOTAL.fullmatch(firsts[end - 1]) and firsts[end - 1] not in firsts[: end - 1]:
        last = records[end - 1][-1]
        end -= is_blank(last) or (
            is_figure(last) and last not in [each[-1] for each in records[: end - 1]]
        )
    return rows[end:]
