"""ARFF rows word by word: every form that Weka accepts, and the line of every fault."""

import math
import re
from array import array
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files.arff.fields import Field
from fitbench.engine.data.files.arff.sparse import SparseSplitter, is_sparse_row
from fitbench.engine.data.files.arff.words import QUOTED, unquoted, words_of
from fitbench.engine.data.files.notes import Notes, quoted
from fitbench.engine.data.table import Kind

_DOUBLED = re.compile(r",\s*,")


class SparseRows:
    """Gathers the cells that sparse rows give. The others are 0, or the first label."""

    def __init__(self, fields: list[Field], notes: Notes) -> None:
        self._fields, self._notes = fields, notes
        self._omitted = {at: "''" for at, field in enumerate(fields) if field.kind is Kind.TEXT}
        for index, field in enumerate(fields):
            if field.kind is Kind.NOMINAL and not field.codes:
                self._omitted[index] = "?"
        self.rows, self.columns, self.values = array("i"), array("i"), array("d")

    @cached_property
    def splitter(self) -> SparseSplitter:
        """Made on the first sparse row, since most files have none."""
        return SparseSplitter(len(self._fields))

    def add(self, row: int, words: dict[int, str], line: int) -> None:
        """Take one row's words, by attribute."""
        words = self._omitted | words
        self.rows.extend([row] * len(words))
        self.columns.extend(words)
        self.values.extend(
            [_value(self._fields[index], word, line, self._notes) for index, word in words.items()]
        )


def read_rows(
    text: str,
    first_line: int,
    first_row: int,
    fields: list[Field],
    notes: Notes,
    values: Floats | None,
    weights: Floats,
    sparse: SparseRows,
) -> int:
    """Fill `weights` and `values` from `first_row` on. Gives the row after the last.

    Sparse rows go to `sparse` instead; and so do all, if there are no `values`.
    """
    dense: dict[int, list[str]] = {}
    dense_lines: list[int] = []
    row = first_row
    for line, written in enumerate(text.split("\n"), first_line):
        try:
            words, weight = _split(written, len(fields), sparse)
            if words is None:
                continue
            weights[row] = 1 if weight is None else _weight(weight)
        except ValueError as problem:
            raise InputError(f"On line {line}, {problem}") from None
        if isinstance(words, dict):
            sparse.add(row, words, line)
        elif values is None:
            sparse.add(row, dict(enumerate(words)), line)
        else:
            dense[row] = words
            dense_lines.append(line)
            if _DOUBLED.search(written) and _DOUBLED.search(re.sub(QUOTED + "|%.*", "x", written)):
                notes.add("Doubled commas were read as one, as Weka reads them", [line])
        row += 1
    rows = np.fromiter(dense, int)
    for index, column in enumerate(zip(*dense.values(), strict=True)):
        assert values is not None
        values[rows, index] = _column(fields[index], column, dense_lines, notes)
    return row


def _split(
    written: str, width: int, sparse: SparseRows
) -> tuple[list[str] | dict[int, str] | None, str | None]:
    """A line's words, if it has any, and its weight, if it has one."""
    if is_sparse_row(written):
        return sparse.splitter.split(written)
    words, weight = words_of(written), None
    if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
        words, weight = words[:-3], words[-2]
    if words and len(words) != width:
        raise ValueError(_miscount(words, width))
    return words or None, weight


def _column(field: Field, words: Sequence[str], lines: list[int], notes: Notes) -> Floats:
    with suppress(ValueError):  # the usual column needs no word about any line
        if field.kind is Kind.NUMERIC:
            numbers = np.array([word if word != "?" else "nan" for word in words], float)
            if not np.isinf(numbers).any() and "_" not in "".join(words):
                return numbers
        else:
            known = {word: field.value(word) for word in dict.fromkeys(words)}
            if field.mended.keys().isdisjoint(known):
                return np.array([known[word] for word in words], float)
    return np.array([_value(field, *each, notes) for each in zip(words, lines, strict=True)], float)


def _value(field: Field, word: str, line: int, notes: Notes) -> float:
    try:
        value = field.value(word)
    except ValueError as problem:
        raise InputError(f"On line {line}, {problem}") from None
    if word in field.mended:
        notes.add(field.mended[word], [line])
    return value


def _weight(word: str) -> float:
    with suppress(ValueError):
        if 0 <= float(word) < math.inf:
            return float(word)
    raise ValueError(f"the row's weight is {quoted(word)}. Write a number of 0 or more.")


def _miscount(words: list[str], width: int) -> str:
    for word in words:
        unquoted(word)  # an open quote is the likelier cause
    advice = (
        "Remove the extra ones, or put quotes round a value that has a space or comma."
        if len(words) > width
        else "Write ? for a missing value, or get a whole copy if the file was cut short."
    )
    count = f"{len(words)} value{'s' * (len(words) != 1)}"
    return f"the row has {count} for {width} attributes. {advice}"
