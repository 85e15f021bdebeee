"""A column's cells in the two forms that are quick to judge: plain numbers, or distinct texts."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.data.files.sheets.spellings import number_pattern

_PROBES = 200
EXACT_BELOW = 10**15  # whole numbers from here on are codes, which a double would round


@dataclass(frozen=True)
class DistinctCells:
    """Each text once, in order of appearance, so that it is judged once."""

    written: pa.Array
    codes: Ints  # each row's place in `written`

    @classmethod
    def of(cls, column: pa.ChunkedArray) -> "DistinctCells":
        """From a column of text, of coded text or of numbers. A null cell is an empty one."""
        if pa.types.is_dictionary(column.type):
            stored = column.combine_chunks()
            coded = stored.indices.dictionary_encode(null_encoding="encode")
            written = stored.dictionary.take(coded.dictionary)
        else:
            coded = column.dictionary_encode(null_encoding="encode").combine_chunks()
            written = coded.dictionary
        return cls(written.cast(pa.string()).fill_null(""), coded.indices.to_numpy())

    @cached_property
    def texts(self) -> pa.Array:
        """`written` without outer spaces."""
        return pc.utf8_trim_whitespace(self.written)

    @cached_property
    def counts(self) -> Ints:
        """How many rows have each text."""
        return np.bincount(self.codes, minlength=len(self.written))

    def among(self, words: Collection[str]) -> Mask:
        """Which texts are one of these lower-case words, in any case."""
        return is_among(pc.ascii_lower(self.texts), words)


@dataclass(frozen=True)
class PlainNumbers:
    """A column with nothing but numbers that can be read in one way, and missing values."""

    values: pa.ChunkedArray  # null where missing
    decimal: str  # the mark, or "" if the column shows none

    def copy_to(self, column: Floats) -> None:
        """Fill a table's column with the values."""
        chunks = [chunk.to_numpy(zero_copy_only=False) for chunk in self.values.chunks]
        np.concatenate(chunks, out=column)


def is_among(texts: pa.Array | pa.ChunkedArray, words: Collection[str]) -> Mask:
    """Which texts are exactly one of these words."""
    return pc.is_in(texts, pa.array(words, pa.string())).to_numpy(zero_copy_only=False)


def plain_numbers(column: pa.ChunkedArray, missing: Collection[str]) -> PlainNumbers | None:
    """The usual column of numbers, read without patterns. None if any cell needs a closer look."""
    if pa.types.is_dictionary(column.type):
        return None
    if column.type != pa.string():
        return PlainNumbers(column, "")
    probes = column[:_PROBES].combine_chunks()
    if not probes.equals(pc.ascii_trim_whitespace(probes)):
        column, probes = pc.ascii_trim_whitespace(column), pc.ascii_trim_whitespace(probes)
    given = probes.filter(~is_among(probes, missing))
    decimal = _certain_decimal_mark(given)
    if decimal is None or _cast(given, decimal) is None:
        return None
    # A cast that fails is slow, so it is tried on every cell only if none seems to be missing.
    values = _cast(column, decimal) if len(given) == len(probes) else None
    if values is None:
        values = _cast(_with_nulls(column, missing), decimal)
    return None if values is None else PlainNumbers(values, decimal)


def _with_nulls(column: pa.ChunkedArray, missing: Collection[str]) -> pa.ChunkedArray:
    """The column with its missing words made null."""
    is_missing = pc.equal(column, "")
    # Looking every cell up is slow, and a word cannot be there if its first letter is not.
    words = [word for word in missing if word and holds(column, word[0])]
    if words:
        is_missing = pc.is_in(column, pa.array(["", *words], pa.string()))
    return pc.if_else(is_missing, None, column)


def _certain_decimal_mark(texts: pa.Array) -> str | None:
    """None if the mark could as well separate thousands, as in 1.234."""
    for decimal, other in ".,", ",.":
        if holds(texts, decimal):
            in_doubt = pc.all(pc.match_substring_regex(texts, number_pattern(other, decimal)))
            return None if in_doubt.as_py() else decimal
    return ""


def _cast(texts: pa.Array | pa.ChunkedArray, decimal: str) -> pa.ChunkedArray | None:
    if decimal != "." and holds(texts, "."):
        return None
    if decimal == ",":
        texts = pc.replace_substring(texts, ",", ".")
    try:
        values = texts.cast(pa.float64())
    except pa.ArrowInvalid:
        return None
    if decimal:
        return values
    is_padded = pc.and_(pc.starts_with(texts, "0"), pc.greater(pc.binary_length(texts), 1))
    is_long = (pc.max(values).as_py() or 0) >= EXACT_BELOW
    return None if pc.any(is_padded).as_py() or is_long else values


def holds(texts: pa.Array | pa.ChunkedArray, mark: str) -> bool:
    """Whether any text has this character. Searches all their bytes at once, which is quick."""
    for chunk in texts.chunks if isinstance(texts, pa.ChunkedArray) else [texts]:
        _, offsets, characters = chunk.buffers()
        if len(chunk) and characters:
            ends = np.frombuffer(offsets, np.int32, chunk.offset + len(chunk) + 1)
            if mark.encode() in characters[ends[chunk.offset] : ends[-1]].to_pybytes():
                return True
    return False
