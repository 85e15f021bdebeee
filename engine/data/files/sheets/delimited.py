"""The cells of a CSV file."""

import csv
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from clevercsv import Detector
from pyarrow import csv as arrow

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.notes import Notes
from fitbench.engine.data.files.options import SEPARATORS, ReadOptions
from fitbench.engine.data.files.sheets.header import Header, Record, find_header
from fitbench.engine.data.files.sheets.layout import Sheet, columns_of, sheet_of
from fitbench.engine.data.files.text import count_lines
from fitbench.engine.data.table import Table

SAMPLE_BYTES = 20_000
BULK_BYTES = 1 << 18


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str
    escape: str | None


def delimited_sheet(
    data: bytes,
    options: ReadOptions,
    notes: Notes,
    advance: Callable[[float], None],
    like: Table | None,
) -> Sheet:
    dialect = _dialect(data, options.separator)
    if not options.separator and dialect.separator == " ":
        notes.add("Took spaces to separate the values")
    header = find_header(_records(data, dialect, advance), options, notes, like)
    line_ends = count_lines(data)
    limits.check_shape(line_ends - header.last_line, len(header.names))
    cells = _in_bulk(data, line_ends, dialect, header, advance) if len(data) > BULK_BYTES else None
    cells = cells or columns_of(_records(data, dialect, advance), header, notes)
    return replace(sheet_of(*cells, header, options, notes), separator=dialect.separator)


def _dialect(data: bytes, separator: str | None) -> Dialect:
    sample = data[: data.rfind(b"\n", 0, SAMPLE_BYTES) + 1 or SAMPLE_BYTES].decode(errors="ignore")
    sample = data.decode() if len(data) < SAMPLE_BYTES else sample
    marks = [mark for mark in SEPARATORS if mark != " " and mark in sample]
    marks = marks or [" " if " " in sample.strip().partition("\n")[0] else ","]
    found = Detector().detect(sample, [separator] if separator else marks, method="consistency")
    if found is None:
        return Dialect(separator or marks[0], '"', None)
    escape = "\\" if found.escapechar == "\\" else None
    quote = "'" if found.quotechar == "'" and b'"' not in data else '"'
    return Dialect(separator or found.delimiter or ",", quote, escape)


def _records(data: bytes, dialect: Dialect, advance: Callable[[float], None]) -> Iterator[Record]:
    stream, line = io.BytesIO(data), 1
    csv.field_size_limit(2**31 - 1)
    reader = csv.reader(
        (text.decode() for text in stream),
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        escapechar=dialect.escape,
        skipinitialspace=True,
    )
    start = 0
    try:
        for cells in reader:
            if reader.line_num > line:  # only then can a stray quote have swallowed rows
                _check_quotes(data[start : stream.tell()].decode(), reader.dialect)
            if not line % 4096:
                advance(stream.tell() / len(data))
            yield line, cells
            line, start = reader.line_num + 1, stream.tell()
    except csv.Error:
        raise InputError(f"A quote that opens on line {line} is never closed. Close it.") from None


def _check_quotes(record: str, dialect: object) -> None:
    list(csv.reader(io.StringIO(record), dialect, strict=True))  # type: ignore[arg-type]


def _in_bulk(
    data: bytes, line_ends: int, dialect: Dialect, header: Header, advance: Callable[[float], None]
) -> tuple[pa.Table, Ints] | None:
    """Arrow's parser, for rows that are one line each and all of one width."""
    quote, gap = dialect.quote.encode(), f"{dialect.separator} ".encode()
    if dialect.separator == " " or (quote in data and gap + quote in data):
        return None
    records = _records(data, dialect, advance)
    line, cells = next(
        (each for each in records if each[0] > header.last_line and each[1]), (0, [])
    )
    limits.check_shape(line_ends - line, len(cells))
    if len(cells) < max(len(header.names), 1) or not dialect.separator.isascii():
        return None
    types, batches = {str(at): pa.string() for at in range(len(cells))}, []
    try:
        for batch in arrow.open_csv(
            pa.py_buffer(data),
            arrow.ReadOptions(column_names=list(types), skip_rows=line - 1, block_size=1 << 22),
            arrow.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quote,
                escape_char=dialect.escape or False,
                ignore_empty_lines=False,
            ),
            arrow.ConvertOptions(column_types=types),
        ):
            batches.append(batch)
            advance(min(len(batches) * (1 << 22) / len(data), 1))
    except pa.ArrowInvalid:
        return None
    lines = np.arange(line, line_ends + 1 + (not data.endswith(b"\n")))
    table = pa.Table.from_batches(batches)
    return (table, lines) if len(table) == len(lines) else None
