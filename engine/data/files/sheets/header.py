"""Finding the header among a sheet's first rows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import median_high

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files.notes import Notes, folded
from fitbench.engine.data.files.options import ReadOptions
from fitbench.engine.data.files.sheets.labels import MISSING, NO_NUMBER
from fitbench.engine.data.table import Table

Record = tuple[int, list[str]]
"""A line's number and its cells."""

HEAD = 200  # records that the header is judged from
_UNIT = re.compile(r"[\[(].*[\])]|%|°.|[mkcµ]?[gml](/\w+)?|mmHg|years|units?")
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
    if has_names and any(map(is_figure, cells)):
        notes.add("Took the first row for names, though it holds numbers", [line])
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
    if like is not None and not like.reading.has_header:
        return 0, False
    body = rows[(len(rows) + 1) // 2 :] or rows
    body = [cells for cells in body if any(map(is_figure, cells))] or body  # not a second header
    usual = median_high(map(filled_cells, body))
    numeric = [at for at, cells in enumerate(zip(*body, strict=False)) if is_numeric(cells)]

    def follows_a_gap(at: int) -> bool:
        return 0 < at < len(head) and head[at][0] > head[at - 1][0] + 1

    wide = [at for at, cells in enumerate(rows) if filled_cells(cells) > usual / 2] or [0]
    first_data = next((at for at in wide if _is_data(rows[at], rows[at + 1 :], numeric)), None)

    def recurs(at: int) -> bool:
        others = [cells for cells in rows[at + 1 :] if cells != rows[at]]
        met = (
            any(other[to : to + 1] == [cell] for other in others)
            for to, cell in enumerate(rows[at])
            if cell
        )
        return 2 * sum(met) > filled_cells(rows[at])

    if above := [
        at for at in wide if first_data is not None and at < first_data and not recurs(at)
    ]:
        # The fullest; of equals, one that is no comment or row of units, and then the last.
        def merit(at: int) -> tuple[int, bool, bool, int]:
            has_units = any(_UNIT.fullmatch(cell.strip()) for cell in rows[at])
            return filled_cells(rows[at]), not rows[at][0].startswith("#"), not has_units, at

        return max(above, key=merit), True
    top = next((at for at in wide if filled_cells(rows[at]) + (not rows[at][0]) >= usual), wide[0])
    if first_data is not None:
        top = first_data
    elif follows_a_gap(top + 1) and not follows_a_gap(top + 2) and len(rows) > top + 2:
        top += _are_names(rows[top + 1], rows[top + 2 :], numeric)  # a title as wide as the table
    if _are_names(rows[top], rows[top + 1 :], numeric):
        return top, True
    while top and len(rows[top - 1]) == len(rows[top]) and filled_cells(rows[top - 1]) > 1:
        top -= 1  # a row with missing values, not a title
    return top, False


def is_numeric(cells: Sequence[str]) -> bool:
    return 2 * sum(map(is_figure, cells)) > sum(not is_blank(cell) for cell in cells)


def is_blank(cell: str) -> bool:
    return folded(cell) in MISSING or folded(cell) in NO_NUMBER


def _is_new_word(at: int, cells: list[str], below: list[list[str]]) -> bool:
    cell = cells[at]
    if is_blank(cell) or is_figure(cell) or not any(map(str.isalpha, cell)):
        return False
    return not any(other[at : at + 1] == [cell] and other != cells for other in below)


def _is_data(cells: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """It has figures where the rows below do, and no more words there than figures."""
    places = [at for at in numeric if at < len(cells)]
    figures = sum(is_figure(cells[at]) for at in places)
    words = sum(_is_new_word(at, cells, below) for at in places)
    return figures >= words and (
        figures > 0
        or (bool(places) and len(cells) > numeric[-1] and filled_cells(cells) == len(cells))
    )


def _are_names(cells: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """For a row with nothing as plain as words above numbers to show that it is the header."""
    named = [cell.strip() for cell in cells if cell.strip()]
    if "?" in named:
        return False
    words = [at for at in range(len(cells)) if _is_new_word(at, cells, below)]
    if not numeric:
        return 2 * len(words) >= len(named)
    if set(words) & set(numeric) or (len(named) > 2 and named == [*map(str, range(len(named)))]):
        return True
    # Names such as years or wavelengths rise, and stand beside a name above some labels.
    figures = [float(cell) for cell in named if re.fullmatch(r"\d+(\.\d+)?", cell)]
    has_labels = any(
        2 * len({tuple(row[at : at + 1]) for row in below}) <= len(below) for at in words
    )
    rising = len(figures) > 1 and figures == sorted(set(figures))
    return has_labels and rising and len(figures) + len(words) == len(named)
