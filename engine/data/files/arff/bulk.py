"""Regular ARFF rows through Arrow's parser. It gives up on a block rather than guess."""

import re

import numpy as np
import pyarrow as pa
from pyarrow import csv

from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.files.arff.fields import Field
from fitbench.engine.data.files.arff.words import QUOTED, words_of
from fitbench.engine.data.table import Kind

_QUOTED = re.compile(f"({QUOTED})".encode())
_WORDS = pa.dictionary(pa.int32(), pa.string())


def split(block: bytes, fields: list[Field]) -> pa.Table | None:
    """Numbers, and all other words as written. Safe in any thread."""
    if block.startswith(b"%") or (b"%" in block and b"\n%" in block):
        block = re.sub(rb"\n%.*", b"", b"\n" + block)
    if (table := _parsed(block, fields)) is None and (b"'" in block or b'"' in block):
        return _parsed(_with_commas_hidden(block), fields)
    return table


def _parsed(block: bytes, fields: list[Field]) -> pa.Table | None:
    types = {
        str(index): pa.float64() if field.kind is Kind.NUMERIC else _WORDS
        for index, field in enumerate(fields)
    }
    try:
        return csv.read_csv(
            pa.py_buffer(block),
            csv.ReadOptions(column_names=list(types), use_threads=False, block_size=len(block) + 1),
            csv.ParseOptions(quote_char=False),
            csv.ConvertOptions(column_types=types, null_values=["?", " ?", "? ", " ? ", "\t?"]),
        )
    except pa.ArrowInvalid:
        return None


def _with_commas_hidden(block: bytes) -> bytes:
    """A comma within quotes becomes a NUL, which no text holds."""
    parts = _QUOTED.split(block)
    if len(parts) > 1:
        parts[1::2] = b"\n".join(parts[1::2]).replace(b",", b"\0").split(b"\n")
    return b"".join(parts)


def fill(table: pa.Table, fields: list[Field], values: Floats) -> bool:
    """False if anything needs a note or a refusal, which the word-by-word reader gives."""
    columns = []
    for field, chunks in zip(fields, table.columns, strict=True):
        array = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
        column = _numbers(array) if field.kind is Kind.NUMERIC else _decoded(array, field)
        if column is None:
            return False
        columns.append(column)
    for index, column in enumerate(columns):
        values[: len(column), index] = column
    return True


def _viewed(array: pa.Array, kind: type) -> np.ndarray:
    """Arrow's own conversion would import pandas, which takes as long as a million rows do."""
    return np.frombuffer(array.buffers()[1] or b"", kind)[array.offset :][: len(array)]


def _numbers(array: pa.Array) -> Floats | None:
    numbers = _viewed(array, np.float64)
    if array.null_count:
        bits = np.unpackbits(np.frombuffer(array.buffers()[0], np.uint8), bitorder="little")
        numbers = np.where(bits[array.offset :][: len(array)], numbers, np.nan)
    return None if np.isinf(numbers).any() else numbers


def _decoded(array: pa.Array, field: Field) -> Floats | None:
    known = []
    for cell in array.dictionary.to_pylist():
        word = cell.replace("\0", ",").strip(" \t")
        if words_of(word) != [word] or word in ("{", "}"):
            return None
        try:
            known.append(field.value(word))
        except ValueError:
            return None
        if word in field.mended:
            return None
    return np.array(known, float)[_viewed(array.indices, np.int32)]
