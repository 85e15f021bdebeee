"""Regular CSV rows through Arrow's parser, on every core. It gives up rather than guess."""

from dataclasses import dataclass, replace

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from fitbench.engine.core.arrays import Ints
from fitbench.engine.data.files.request import ReadRequest
from fitbench.engine.data.files.sheets.cells import EXACT_BELOW, plain_numbers
from fitbench.engine.data.files.sheets.dialect import Dialect
from fitbench.engine.data.files.sheets.sheet import in_threads

BLOCK_BYTES = 1 << 22
PROBE_BYTES = 1 << 18
_PLAINLY_MISSING = ["", "?"]  # other words get a note, so they must be seen as text


def in_bulk(
    data: bytes, lines: Ints, width: int, dialect: Dialect, request: ReadRequest
) -> tuple[pa.Table, str] | None:
    """The rows on these lines, if each is one line of this width, and the numbers' decimal mark.

    Columns that start as plain numbers are parsed as such, and as text if one does not stay so.
    """
    if not dialect.separator.isascii():
        return None
    start = 0
    for _ in range(lines[0] - 1):
        start = data.index(b"\n", start) + 1
    as_text = _Parser(data, dialect, [pa.string()] * width)
    probe = as_text.block(_spans(data, start, PROBE_BYTES)[0])
    if probe is None:
        return None
    parsers = [as_text]
    if request.like is None and not request.options.types:  # else a number may be a label
        parsers.insert(0, as_text.with_numbers_of(probe))
    spans = _spans(data, start, max(BLOCK_BYTES, 4000 * width))  # wide tables need rows too
    for parser in parsers:
        parts = []
        for part in in_threads(parser.block, spans):
            if part is None:
                break
            parts.append(part)
            request.advance(len(parts) / len(spans) / 2)
        if sum(map(len, parts)) == len(lines):
            return pa.concat_tables(parts), parser.decimal
    return None


def _spans(data: bytes, start: int, size: int) -> list[slice]:
    spans = []
    while start < len(data):
        end = data.find(b"\n", start + size) + 1 or len(data)
        spans.append(slice(start, end))
        start = end
    return spans


@dataclass(frozen=True)
class _Parser:
    """Parses blocks of whole lines into columns of given types."""

    data: bytes
    dialect: Dialect
    types: list[pa.DataType]
    decimal: str = ""

    def with_numbers_of(self, probe: pa.Table) -> "_Parser":
        """A parser that takes as numbers the columns that are plain numbers in this block."""
        types, decimal = list(self.types), ""
        for index, column in enumerate(probe.columns):
            numbers = plain_numbers(column, _PLAINLY_MISSING)
            if numbers is None or numbers.values.null_count == len(column):
                continue
            if not numbers.decimal:
                is_digits = pc.all(pc.match_substring_regex(column, r"^\s*(-?\d+|\??)$")).as_py()
                types[index] = pa.int64() if is_digits else pa.string()
            elif decimal in ("", numbers.decimal):
                types[index], decimal = pa.float64(), numbers.decimal
        return replace(self, types=types, decimal=decimal)

    def block(self, span: slice) -> pa.Table | None:
        """None for a block that Arrow cannot read, or would read otherwise than Python's `csv`."""

        def holds(text: str) -> bool:
            return self.data.find(text.encode(), span.start, span.stop) >= 0

        separator, quote = self.dialect.separator, self.dialect.quote
        if quote and holds(quote) and holds(" ") and holds(f"{separator} {quote}"):
            return None
        if separator == " " and (holds("  ") or holds("\n ")):
            return None
        types = {str(index): each for index, each in enumerate(self.types)}
        block = pa.py_buffer(self.data)[span]
        try:
            table = csv.read_csv(
                block,
                csv.ReadOptions(
                    column_names=list(types), use_threads=False, block_size=len(block) + 1
                ),
                csv.ParseOptions(
                    delimiter=separator,
                    quote_char=quote or False,
                    escape_char=self.dialect.escape or False,
                    ignore_empty_lines=False,
                ),
                csv.ConvertOptions(
                    column_types=types,
                    check_utf8=False,
                    null_values=_PLAINLY_MISSING,
                    decimal_point=self.decimal or ".",
                ),
            )
        except pa.ArrowInvalid:
            return None
        whole = (column for column in table.columns if column.type == pa.int64())
        return None if any((pc.max(x).as_py() or 0) >= EXACT_BELOW for x in whole) else table
