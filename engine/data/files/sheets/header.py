"""Finding the header among a sheet's first rows, by scoring every way to divide them.

A layout divides the rows into a title, a header of up to three rows (or none), and data. Its score
is how unlike data the header is, plus how like data the rows below are, less what skipping the
title throws away. The best layout wins; of equals, the one that skips least.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from statistics import median_high

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.notes import folded
from fitbench.engine.data.files.request import ReadRequest
from fitbench.engine.data.files.sheets.evidence import FITS, cell_evidence, is_figure
from fitbench.engine.data.files.sheets.header_rows import (
    has_units,
    is_orange_roles,
    is_orange_types,
    is_survey_row,
    is_units_or_rule,
    names_in,
    orange_declarations,
)
from fitbench.engine.data.files.sheets.sheet import Record
from fitbench.engine.data.table import Kind, Table

HEAD = 200  # rows that the header is judged from
_JUDGED_COLUMNS = 60  # half of them from each end
_MOST_HEADER_ROWS = 3
_USUALLY_NAMED = 0.25  # what a header gains for being there, which decides if nothing else does


@dataclass(frozen=True)
class Header:
    """A sheet's names, and where its data starts."""

    names: list[str]  # empty if there is none
    last_line: int  # the rows come after this
    rows: list[list[str]] = field(default_factory=list)  # as written, to know them if repeated
    kinds: dict[str, Kind] = field(default_factory=dict)  # those that it states


def find_header(records: Iterable[Record], request: ReadRequest) -> Header:
    """The header that the options name, or else the one that scores best."""
    told, notes = request.options.header_row, request.notes
    if told == 0:
        return Header([], 0)
    filled = (
        (line, [cell.strip() for cell in cells])
        for line, cells in records
        if line >= (told or 0) and "".join(cells).strip()
    )
    head = list(islice(filled, 1))
    if told and (not head or head[0][0] != told):
        raise InputError(f"Line {told} holds no names. Choose another header row.")
    if not head:
        raise InputError("It is empty.")
    limits.check_shape(0, len(head[0][1]))
    head += islice(filled, HEAD - 1)
    scorer = _Scorer(head, request.like)
    layouts = [(top, start) for top, start in scorer.layouts() if not told or top == 0 < start]
    top, start = max(layouts or [(0, 1)], key=lambda layout: scorer.score(*layout))

    lines = [line for line, _ in head]
    if top:
        notes.add("Skipped what stands above the table", lines[:top])
    if top == start:
        notes.add("The first row looks like data, so the columns are numbered", [lines[top]])
        return Header([], lines[top] - 1)
    if start > top + 1:
        notes.add("Took several rows for the header, not for data", lines[top:start])
    if not told and scorer.has_figures(top):
        notes.add("Took the first row for names, though it holds numbers", [lines[top]])
    rows = [cells for _, cells in head[top:start]]
    names, kinds = orange_declarations(names_in(rows), rows[1:], request.roles)
    return Header(names, lines[start - 1], rows, kinds)


class _Scorer:
    """Scores a layout: the header is the rows from `top` up to `start`, where the data starts."""

    def __init__(self, head: list[Record], like: Table | None) -> None:
        self._lines = [line for line, _ in head]
        width, half = max(len(cells) for _, cells in head), _JUDGED_COLUMNS // 2
        self._rows = [cells for _, cells in head]
        if width > _JUDGED_COLUMNS:
            self._rows = [cells[:half] + cells[width - half :] for cells in self._rows]
        self._filled = [sum(map(bool, row)) for row in self._rows]
        self._usual = median_high(self._filled[len(head) // 2 :])
        # A header that is repeated further down must not make its own names look like labels.
        repeats = {
            at
            for at, row in enumerate(self._rows)
            if at > self._rows.index(row) + 1
            and self._rows.count(row) * 4 <= len(head) + 4
            and not any(map(is_figure, row))
        }
        judged = [[] if at in repeats else row for at, row in enumerate(self._rows)]
        self._evidence, self._numeric = cell_evidence(judged)
        self._as_data = [self._data_score(at) for at in range(len(head))]
        self._as_title = [self._cost_of_skipping(at) for at in range(len(head))]
        self._known = {folded(each.name) for each in like.attributes} if like is not None else set()
        self._prior = _USUALLY_NAMED
        if like is not None and not like.reading.has_header:
            self._prior = -self._usual

    def layouts(self) -> Iterator[tuple[int, int]]:
        """Each `top` and `start` that could be, those that skip least first."""
        count = len(self._rows)
        for top in range(max(min(count - 1, HEAD * 3 // 4), 1)):
            for start in range(top + 1, top + _MOST_HEADER_ROWS + 1):
                if start > top + 1 and (
                    start >= count or not self._continues_header(top, start - 1)
                ):
                    break
                if 2 * sum(map(bool, names_in(self._rows[top:start]))) > self._usual:
                    yield top, start
            yield top, top

    def score(self, top: int, start: int) -> float:
        """Higher is likelier. Rounded, so that equal layouts tie."""
        score = sum(self._as_data[start:]) - sum(self._as_title[:top])
        if start > top:
            names = {folded(name) for name in names_in(self._rows[top:start]) if name}
            unnamed = max(self._usual - len(names) - 1, 0)  # R leaves the first column unnamed
            score += self._prior - unnamed / 2 + 2 * len(names & self._known)
            score -= sum(self._evidence[top])
            score += sum(max(-sum(self._evidence[at]), 0) for at in range(top + 1, start))
            score -= FITS * self._is_set_apart(top)
        return round(score, 6)

    def has_figures(self, at: int) -> bool:
        """Whether a row holds any."""
        return any(map(is_figure, self._rows[at]))

    def _data_score(self, at: int) -> float:
        is_narrow = 2 * self._filled[at] <= self._usual
        if self._is_annotation(at):
            return -self._usual
        return sum(self._evidence[at]) - is_narrow * FITS / 2

    def _cost_of_skipping(self, at: int) -> float:
        """Nothing for a title. A row as full as the table's is more likely names or data."""
        if self._filled[at] < self._usual or self._is_set_apart(at):
            return 0
        cost = abs(sum(self._evidence[at]))
        is_like_a_key_and_value = self._usual == 2 and any(self._numeric)
        return cost / 2 if is_like_a_key_and_value else cost

    def _is_set_apart(self, at: int) -> bool:
        """Whether a row is a comment, or has a gap below it that the next row has not."""
        has_gap = [
            row + 1 < len(self._lines) and self._lines[row + 1] > self._lines[row] + 1
            for row in (at, at + 1)
        ]
        is_comment = self._rows[at][0].startswith("#") and len(self._rows[at][0]) > 1
        return is_comment or has_gap == [True, False]

    def _is_annotation(self, at: int) -> bool:
        """Whether a row holds units, or what Orange or a survey tool writes below the names."""
        row, fitting = self._rows[at], self._evidence[at].count(FITS)
        if at == 0 or any(map(is_figure, row)):
            return False
        if is_units_or_rule(row) and not fitting and FITS not in self._evidence[at - 1]:
            return True
        if is_survey_row(row):
            return not any(map(is_survey_row, self._rows[at + 2 :]))
        following = self._rows[at + 1] if at + 1 < len(self._rows) else []
        if is_orange_roles(row):
            return is_orange_types(self._rows[at - 1]) and self._rows.count(row) == 1
        if is_orange_types(row) and is_orange_roles(following):
            return self._rows.count(following) == 1
        is_of_letters = is_orange_types(row) and all(cell and " " not in cell for cell in row)
        return is_of_letters and not fitting and self._usual > 1

    def _continues_header(self, top: int, at: int) -> bool:
        """Whether a row can be a lower row of the header that begins at `top`."""
        upper, row, evidence = self._rows[top], self._rows[at], self._evidence[at]
        is_title = self._filled[top] == 1 and bool(upper[0])
        if is_title or self._is_set_apart(top):
            return False
        if self._is_annotation(at) or (at + 1 < len(self._rows) and self._is_annotation(at + 1)):
            return 2 * self._filled[top] > self._filled[at] or is_survey_row(row)
        if FITS in evidence:
            return False
        names = [cell for cell in row if cell]
        if self._filled[top] < self._filled[at] and len(set(names)) == len(names) >= self._usual:
            return False  # it names every column by itself
        words = sum(
            x == -FITS and numeric for x, numeric in zip(evidence, self._numeric, strict=True)
        )
        is_under_headings = (
            names_in([upper, row])[: len(upper)] != upper or len(row) > len(upper) + 1
        )
        return words > 1 or (words == 1 and (has_units(row) or not row[-1])) or is_under_headings
