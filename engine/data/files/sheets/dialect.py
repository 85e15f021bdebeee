"""How a text file parts and quotes its cells."""

import re
from dataclasses import dataclass
from statistics import median_high

from clevercsv import Detector

from fitbench.engine.data.files.options import SEPARATORS

SAMPLE_BYTES = 20_000
# A quote that opens a cell, and does not close at that cell's end.
_BARE_QUOTE = re.compile(rb'"(?<![^\t\n]")(?!(?:[^"\t\n]|"")*+" *(?:[\t\n]|\Z))')
# The cells of a line, where the gaps are: runs of tabs, those or two spaces, or any white space.
_BETWEEN_TABS = re.compile(rb"[^\t ][^\t]*")
_BETWEEN_WIDE_GAPS = re.compile(rb'"[^"]*"|[^\t ]+(?: [^\t ]+)*')
_BETWEEN_ANY_GAPS = re.compile(rb'"[^"]*"|[^\t ]+')
_TWO_CELLS = re.compile(rb'[^"]\S*  +\S.*|(?!-?\d{1,3}( \d{3})+([.,]\d+)?$)[-\d.]+( [-\d.]+)+')


@dataclass(frozen=True)
class Dialect:
    """The characters with a meaning in a CSV file."""

    separator: str
    quote: str | None = '"'  # None if quotes are ordinary characters
    escape: str | None = None


def dialect_of(data: bytes, separator: str | None) -> Dialect:
    """The dialect that parts the first lines most evenly. `separator` is the user's, if any."""
    sample = _sample(data).decode(errors="ignore")
    may_be_tabbed = separator in (None, "\t") and _has_even_tabs(_sample(data))
    if may_be_tabbed and _BARE_QUOTE.search(data) and _has_even_tabs(data):
        return Dialect("\t", None)
    marks = [mark for mark in SEPARATORS if mark != " " and mark in sample]
    if marks == [","] and _commas_are_no_separators(sample):
        marks = [" "]
    if not marks:
        lines = sample.strip().split("\n")
        marks = [" " if " " in lines[0] else ","]
    if len(marks) == 1 and not separator and "'" not in sample and "\\" not in sample:
        return Dialect(marks[0])  # there is nothing to choose between
    found = Detector().detect(sample, [separator] if separator else marks, method="consistency")
    if found is None:
        return Dialect(separator or marks[0])
    escape = "\\" if found.escapechar == "\\" else None
    quote = "'" if found.quotechar == "'" and b'"' not in data else '"'
    return Dialect(separator or found.delimiter or marks[0], quote, escape)


def with_single_tabs(data: bytes, separator: str) -> bytes | None:
    """Columns that are lined up with tabs and spaces, parted by one tab each; or None if none are.

    Gaps are closed only if that gives every line the same number of cells, and single tabs do not.
    """
    sample = _sample(data)
    has_tabs = b"\t" in sample
    if separator not in "\t " or (not has_tabs and _is_even(_split(sample, _BETWEEN_ANY_GAPS))):
        return None
    tabbed = [line.split(b"\t") for line in sample.split(b"\n") if line.strip()]
    is_tabbed = _is_even(tabbed) and (b"\t\t" not in data or _has_even_tabs(data))
    if is_tabbed and not _has_joined_cells(tabbed):
        return None
    for cell in _BETWEEN_TABS, _BETWEEN_WIDE_GAPS, _BETWEEN_ANY_GAPS:
        rows = _split(sample, cell)
        if _is_even(rows) and not _has_joined_cells(rows):
            lined_up = b"\n".join(b"\t".join(cell.findall(line)) for line in data.split(b"\n"))
            if _has_even_tabs(lined_up):
                return lined_up
    return None


def _commas_are_no_separators(sample: str) -> bool:
    """Whether spaces part the lines evenly, and commas are only in a title or inside numbers."""
    first, _, rest = sample.strip().partition("\n")
    if "," in first and "," in rest:
        return False
    in_numbers_only = not re.search(r"(?<!\d),|,(?!\d)|,\d+,", rest)
    return bool(rest) and in_numbers_only and _is_even(_split(sample.encode(), _BETWEEN_ANY_GAPS))


def _sample(data: bytes) -> bytes:
    if len(data) < SAMPLE_BYTES:
        return data
    return data[: data.rfind(b"\n", 0, SAMPLE_BYTES) + 1 or SAMPLE_BYTES]


def _split(data: bytes, cell: re.Pattern[bytes]) -> list[list[bytes]]:
    return [cell.findall(line) for line in data.split(b"\n") if line.strip()]


def _has_even_tabs(data: bytes) -> bool:
    return _are_equal([line.count(b"\t") + 1 for line in data.split(b"\n") if line.strip()])


def _is_even(rows: list[list[bytes]]) -> bool:
    return _are_equal([len(cells) for cells in rows])


def _are_equal(widths: list[int]) -> bool:
    """Whether the lines of a table have one width, but for a title, a footer or R's header."""
    usual = median_high(widths or [0])
    wide = [at for at, width in enumerate(widths) if 2 * width > usual]
    if usual < 2:
        return False
    first, *rest = widths[wide[0] : wide[-1] + 1]
    return first in (usual, usual - 1) and all(width == usual for width in rest)


def _has_joined_cells(rows: list[list[bytes]]) -> bool:
    """Whether most rows have a cell that is two numbers, or has a wide gap inside."""
    joined = sum(any(_TWO_CELLS.fullmatch(cell.strip()) for cell in cells) for cells in rows)
    return 2 * joined > len(rows)
