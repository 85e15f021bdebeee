"""ARFF rows word by word: every form that Weka accepts, and the line of every fault."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files.arff.fields import Field
from fitbench.engine.data.files.arff.words import QUOTED, unquoted, words_of
from fitbench.engine.data.files.notes import Notes, quoted
from fitbench.engine.data.table import Kind

_DOUBLED = re.compile(r",\s*,")


def read_rows(
    text: str, first_line: int, fields: list[Field], notes: Notes, values: Floats, weights: Floats
) -> int:
    """Fill `values`, which are zero so far, and `weights` from the top. Gives the count of rows."""
    dense: dict[int, list[str]] = {}
    lines: list[int] = []
    strings = [index for index, field in enumerate(fields) if field.kind is Kind.TEXT]
    empty = [i for i, field in enumerate(fields) if field.kind is Kind.NOMINAL and not field.codes]
    for line, written in enumerate(text.split("\n"), first_line):
        if not (words := words_of(written)):
            continue
        row = len(lines)
        lines.append(line)
        try:
            if len(words) > 3 and words[-3] == "{" and words[-1] == "}":
                weights[row], words = _weight(words[-2]), words[:-3]
            if words[0] == "{":
                omitted = dict.fromkeys(strings, "''") | dict.fromkeys(empty, "?")
                for index, word in (omitted | _sparse(words, len(fields))).items():
                    values[row, index] = _value(fields[index], word, line, notes)
                continue
            if len(words) != len(fields):
                raise ValueError(_miscount(words, len(fields)))
        except ValueError as problem:
            raise InputError(f"On line {line}, {problem}") from None
        dense[row] = words
        if _DOUBLED.search(written) and _DOUBLED.search(re.sub(QUOTED + "|%.*", "x", written)):
            notes.add("Doubled commas were read as one, as Weka reads them", [line])
    rows = np.fromiter(dense, int)
    dense_lines = [lines[row] for row in dense]
    for index, column in enumerate(zip(*dense.values(), strict=True)):
        values[rows, index] = _column(fields[index], column, dense_lines, notes)
    return len(lines)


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


def _sparse(words: list[str], width: int) -> dict[int, str]:
    inner = words[1:-1]
    if words[-1] != "}" or len(inner) % 2 or "{" in inner or "}" in inner:
        raise ValueError("a sparse row is not whole. Write it like {0 4, 3 yes}.")
    given: dict[int, str] = {}
    for index, word in zip(inner[::2], inner[1::2], strict=True):
        if not index.isdecimal() or int(index) >= width or int(index) in given:
            raise ValueError(
                f"a sparse row has the index {quoted(index)}. Use each of 0 to {width - 1} once."
            )
        given[int(index)] = word
    return given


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
