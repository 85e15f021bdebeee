"""The cells of a CSV file, or of any other text in columns."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.request import ReadRequest
from fitbench.engine.data.files.sheets.bulk import in_bulk
from fitbench.engine.data.files.sheets.dialect import Dialect, dialect_of, with_single_tabs
from fitbench.engine.data.files.sheets.header import find_header
from fitbench.engine.data.files.sheets.layout import columns_of, sheet_of
from fitbench.engine.data.files.sheets.sheet import Record, Sheet
from fitbench.engine.data.files.text import count_lines

BULK_BYTES = 1 << 18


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
    parsed = None
    if len(data) > BULK_BYTES:
        records = _records(data, dialect, request)
        first = next((each for each in records if each[0] > header.last_line and each[1]), (0, []))
        limits.check_shape(line_ends - first[0], len(first[1]))
        if len(first[1]) >= max(len(header.names), 1):
            lines = np.arange(first[0], line_ends + 1 + (not data.endswith(b"\n")))
            parsed = in_bulk(data, lines, len(first[1]), dialect, request)
    if parsed is None:
        table, lines = columns_of(_records(data, dialect, request), header, notes)
        parsed = table, ""
    table, decimal = parsed
    sheet = sheet_of(table, lines, header, notes)
    return replace(sheet, separator=dialect.separator, decimal=decimal)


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
