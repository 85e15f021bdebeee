"""The cells of a CSV file, or of any other text in columns."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.request import ReadRequest
from fitbench.engine.data.files.sheets.dialect import Dialect, dialect_of, with_single_tabs
from fitbench.engine.data.files.sheets.header import Header, find_header
from fitbench.engine.data.files.sheets.layout import columns_of, sheet_of
from fitbench.engine.data.files.sheets.sheet import Record, Sheet, in_threads
from fitbench.engine.data.files.text import count_lines

BULK_BYTES = 1 << 18
BLOCK_BYTES = 1 << 22


def delimited_sheet(data: bytes, request: ReadRequest) -> Sheet:
    """The table in UTF-8 text with plain line ends."""
    told, notes = request.options.separator, request.notes
    dialect = dialect_of(data, told)
    lined_up = None if told else with_single_tabs(data, dialect.separator)
    if lined_up is not None:
        notes.add("The columns are lined up with tabs or spaces, so each gap was read as one")
        data, dialect = lined_up, dialect_of(lined_up, "\t")
    elif not told and dialect.separator == " ":
        notes.add("Took spaces to separate the values")
    header = find_header(_records(data, dialect, request), request)
    line_ends = count_lines(data)
    limits.check_shape(line_ends - header.last_line, len(header.names))
    cells = _in_bulk(data, line_ends, dialect, header, request) if len(data) > BULK_BYTES else None
    cells = cells or columns_of(_records(data, dialect, request), header, notes)
    return replace(sheet_of(*cells, header, notes), separator=dialect.separator)


def _records(data: bytes, dialect: Dialect, request: ReadRequest) -> Iterator[Record]:
    """Each record with the line that it starts on."""
    stream, line = io.BytesIO(data), 1
    csv.field_size_limit(2**31 - 1)
    parse = partial(
        csv.reader,
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        escapechar=dialect.escape,
        skipinitialspace=True,
    )
    reader = parse(text.decode() for text in stream)
    start = 0
    try:
        for cells in reader:
            if reader.line_num > line:  # only then can a stray quote have swallowed rows
                list(parse(io.StringIO(data[start : stream.tell()].decode()), strict=True))
                request.notes.add(
                    "A quoted value runs over several lines; check that no quote is stray", [line]
                )
            if not line % 4096:
                request.advance(stream.tell() / len(data) / 2)
            yield line, cells
            line, start = reader.line_num + 1, stream.tell()
    except csv.Error:
        raise InputError(f"A quote that opens on line {line} is never closed. Close it.") from None


def _in_bulk(
    data: bytes, line_ends: int, dialect: Dialect, header: Header, request: ReadRequest
) -> tuple[pa.Table, Ints] | None:
    """Arrow's parser, block by block, for rows that are one line each and all of one width."""
    records = _records(data, dialect, request)
    line, cells = next(
        (each for each in records if each[0] > header.last_line and each[1]), (0, [])
    )
    limits.check_shape(line_ends - line, len(cells))
    if len(cells) < max(len(header.names), 1) or not dialect.separator.isascii():
        return None
    start = 0
    for _ in range(line - 1):
        start = data.index(b"\n", start) + 1
    block_bytes = max(BLOCK_BYTES, 4000 * len(cells))  # a wide table's columns need rows too
    spans = []
    while start < len(data):
        end = data.find(b"\n", start + block_bytes) + 1 or len(data)
        spans.append(slice(start, end))
        start = end
    parts = []
    for part in in_threads(lambda span: _parsed(data, span, dialect, len(cells)), spans):
        if part is None:
            return None
        parts.append(part)
        request.advance(len(parts) / len(spans) / 2)
    lines = np.arange(line, line_ends + 1 + (not data.endswith(b"\n")))
    table = pa.concat_tables(parts)
    return (table, lines) if len(table) == len(lines) else None


def _parsed(data: bytes, span: slice, dialect: Dialect, width: int) -> pa.Table | None:
    """None for a block that Arrow would read otherwise than `_records` does."""

    def holds(text: str) -> bool:
        return data.find(text.encode(), span.start, span.stop) >= 0

    quote = dialect.quote
    if quote and holds(quote) and holds(" ") and holds(f"{dialect.separator} {quote}"):
        return None
    if dialect.separator == " " and (holds("  ") or holds("\n ")):
        return None
    types = {str(at): pa.string() for at in range(width)}
    block = pa.py_buffer(data)[span]
    try:
        return arrow.read_csv(
            block,
            arrow.ReadOptions(
                column_names=list(types), use_threads=False, block_size=len(block) + 1
            ),
            arrow.ParseOptions(
                delimiter=dialect.separator,
                quote_char=quote or False,
                escape_char=dialect.escape or False,
                ignore_empty_lines=False,
            ),
            arrow.ConvertOptions(column_types=types, check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
