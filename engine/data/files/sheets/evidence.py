"""How much each of a sheet's first rows looks like data, judged by the rows below it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from fitbench.engine.data.files.notes import folded
from fitbench.engine.data.files.sheets.labels import MISSING, NO_NUMBER

FITS = 1.0
"""The evidence of a figure among figures, or of a label that recurs. Its negative is a name's."""

_FIGURE = re.compile(
    r"[-+−(]?[$€£¥]? ?[.,]?\d[\d.,:/'’ \u00a0\u202feETZ+-]*(?:[%$€£)]|[AaPp][Mm])?"
)
_NO_MEASUREMENT = re.compile(
    r"[<>≤≥~].*\d.*|\d+\+|n[./]?[dt]\.?|<?(bdl|bql|lod|loq)|trace|neg|pending|tbd|refused|not \w+"
)


def is_figure(cell: str) -> bool:
    """Whether it is a number, a date or a time, in any spelling."""
    return bool(_FIGURE.fullmatch(cell.strip()))


def is_blank(cell: str) -> bool:
    """Whether it is empty, or a word for a missing value."""
    word = folded(cell)
    return word in MISSING or word in NO_NUMBER


def is_numeric(cells: Sequence[str]) -> bool:
    """Whether most of the cells that are not blank are figures."""
    return 2 * sum(map(is_figure, cells)) > sum(not is_blank(cell) for cell in cells)


class ColumnProfile:
    """What a column is like in the sheet's body: the rows too far down to be its header."""

    def __init__(self, cells: Sequence[str], body_start: int) -> None:
        body = cells[body_start:]
        self.is_numeric = is_numeric(body)
        self._cells = cells
        self._in_body = Counter(body)
        self._last_row = {cell: at for at, cell in enumerate(cells)}
        counts = Counter(cell for cell in cells[1:] if not is_blank(cell))
        # Good-Turing: the probability that a cell holds a label that is met elsewhere too.
        self._repeat_rate = sum(n for n in counts.values() if n > 1) / max(counts.total(), 1)
        self._is_tick_box = len(counts) == 1 and "" in self._in_body
        self._numbers = [float(cell) for cell in body if _is_plain_number(cell)]

    def evidence(self, row: int, in_series: bool) -> float:
        """From `FITS` for a cell like the others, to `-FITS` for one that must be a name."""
        cell = self._cells[row]
        if not cell or self._is_tick_box:
            return 0
        if is_blank(cell):
            return FITS / 2
        recurs = self._last_row[cell] > row or self._in_body[cell] > 1
        if not self.is_numeric:
            return FITS if recurs else -self._repeat_rate
        if is_figure(cell):
            return 0 if in_series and self._is_far_off(cell) else FITS
        if recurs or _NO_MEASUREMENT.fullmatch(cell.lower()):
            return FITS / 2
        return -FITS

    def _is_far_off(self, cell: str) -> bool:
        if not self._numbers or not _is_plain_number(cell):
            return False
        low, high = min(self._numbers), max(self._numbers)
        margin = 3 * max(high - low, abs(high))
        return not low - margin <= float(cell) <= high + margin


def cell_evidence(rows: Sequence[Sequence[str]]) -> tuple[list[list[float]], list[bool]]:
    """Each cell's evidence that its row is data, and which columns are numeric."""
    # Half way down, but not above the first figures, lest the body hold a row of the header.
    first_figures = next((at for at, row in enumerate(rows) if any(map(is_figure, row))), 0)
    body_start = min(len(rows) // 2 + len(rows) % 2, len(rows) - 1)
    if len(rows) < 8:
        body_start = max(body_start, first_figures)
    columns = [ColumnProfile(cells, body_start) for cells in zip_longest(*rows, fillvalue="")]
    evidence = []
    for at, row in enumerate(rows):
        if len(row) > 2 and list(row) == [str(number) for number in range(len(row))]:
            evidence.append([-FITS] * len(columns))  # the names that pandas gives
            continue
        # Names such as years or wavelengths rise from left to right.
        numbers = [float(cell) for cell in row if _is_plain_number(cell)]
        in_series = len(numbers) > 1 and numbers == sorted(set(numbers))
        evidence.append([column.evidence(at, in_series) for column in columns])
    return evidence, [column.is_numeric for column in columns]


def _is_plain_number(cell: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.\d+)?", cell))
