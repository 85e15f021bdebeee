"""Finding the header among a sheet's first rows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median_high

from fitbench.engine.data.files.notes import Notes, folded
from fitbench.engine.data.files.options import ReadOptions
from fitbench.engine.data.table import Table
from fitbench.engine.errors import InputError

Record = tuple[int, list[str]]
"""A line's number and its cells."""

HEAD = 200  # records that the header is judged from
_FIGURE = re.compile(r"[-+−(]?[$€£¥]? ?[.,]?\d[\d.,:/'’ \u00a0\u202feETZ+-]*[%$€£)]?")


@dataclass(frozen=True)
class Header:
    names: list[str]  # empty if there is none
    last_line: int  # the rows come after this


def filled_cells(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def is_figure(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(cell.strip()))


def find_header(
    records: Iterable[Record], options: ReadOptions, notes: Notes, like: Table | None
) -> Header:
    head = list(islice((record for record in records if filled_cells(record[1])), HEAD))
    if not head:
        raise InputError("It is empty.")
    if options.header_row == 0:
        return Header([], 0)
    if options.header_row:
        if options.header_row not in (rows := dict(head)):
            raise InputError(
                f"Line {options.header_row} holds no names. Choose another header row."
            )
        return Header(rows[options.header_row], options.header_row)
    top, has_names = _guess_top(head, like)
    if top:
        notes.add("Skipped what stands above the table", [line for line, _ in head[:top]])
    line, cells = head[top]
    if not has_names:
        notes.add("The first row looks like data, so the columns are numbered", [line])
    return Header(cells, line) if has_names else Header([], line - 1)


def _guess_top(head: list[Record], like: Table | None) -> tuple[int, bool]:
    """The table's first record, and whether it holds names."""
    rows = [cells for _, cells in head]
    known = {folded(each.name) for each in like.attributes} if like is not None else set()
    matches = [len(known.intersection(map(folded, cells))) for cells in rows[:30]]
    if 2 * max(matches) > len(known):
        return matches.index(max(matches)), True
    body = rows[(len(rows) + 1) // 2 :] or rows
    body = [cells for cells in body if any(map(is_figure, cells))] or body  # not a second header
    usual = median_high(map(filled_cells, body))
    numeric = [
        at
        for at, cells in enumerate(zip(*body, strict=False))
        if 2 * sum(map(is_figure, cells)) > filled_cells(cells)
    ]

    def figures(cells: list[str]) -> int:
        return sum(at < len(cells) and is_figure(cells[at]) for at in numeric)

    wide = [at for at, cells in enumerate(rows) if filled_cells(cells) > usual / 2] or [0]
    first_data = next((at for at in wide if 2 * figures(rows[at]) > len(numeric)), None)
    if above := [at for at in wide if first_data is not None and at < first_data]:
        # The fullest; of equals, one that follows an empty line, or else the first.
        def merit(at: int) -> tuple[int, bool, int]:
            return filled_cells(rows[at]), at > 0 and head[at][0] > head[at - 1][0] + 1, -at

        return max(above, key=merit), True
    top = next((at for at in wide if filled_cells(rows[at]) + (not rows[at][0]) >= usual), wide[0])
    top = top if first_data is None else first_data
    return top, _are_names(rows[top], rows[top + 1 :], numeric)


def _are_names(cells: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """For a row with nothing as plain as words above numbers to show that it is the header."""
    recurs, is_new = 0, 0
    for at, (cell, *others) in enumerate(zip(cells, *below, strict=False)):
        labels = set(map(folded, others))
        if at not in numeric and cell.strip():
            recurs += folded(cell) in labels
            is_new += folded(cell) not in labels and 2 * len(labels) <= len(others)
        elif any(map(str.isalpha, cell)) and len(cell) > 3 and not is_figure(cell):
            is_new += 1
    if not numeric:
        return not recurs or is_new >= recurs
    counts_columns = len(cells) > 2 and cells == [str(at) for at in range(len(cells))]
    return counts_columns or (is_new > recurs and len(set(cells)) == len(cells))
