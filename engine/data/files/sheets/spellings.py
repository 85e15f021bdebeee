"""The ways in which a column's cells can be read as numbers or as dates."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.data.files.dates import written_date
from fitbench.engine.data.table import Kind

_SPACERS = " \u00a0\u202f\u2009'’"
_UNITS = r"[$€£¥₹%]|\b(?:USD|EUR|GBP|CHF)\b"
_NUMBER_START = r"^(?:USD|EUR|GBP|CHF)?\PL*\d"
_PROBES = 50


@dataclass(frozen=True)
class Spelling:
    """One way to read some texts, and the values that it gives."""

    kind: Kind
    key: str  # the decimal mark or the date order
    values: Floats  # NaN where a cell cannot be read so

    def rows_read(self, counts: Ints) -> int:
        """How many rows it reads, where `counts` are the rows that have each text."""
        return int(counts[~np.isnan(self.values)].sum())


def cell_text(cell: object) -> str:
    """A stored value as text that can be read back in one way only."""
    if cell is None:
        return ""
    if isinstance(cell, float):  # a fourth decimal keeps 1.234 from looking like thousands
        return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(cell).removesuffix(".0"))
    if isinstance(cell, timedelta) and cell < timedelta(0):
        return f"-{-cell}"
    return str(cell).upper() if isinstance(cell, bool) else str(cell)


def best_spellings(texts: pa.Array, counts: Ints, kind: Kind | None) -> list[Spelling]:
    """Those that read the most rows. More than one means that they disagree."""
    has_digit = pc.match_substring_regex(texts, r"\d").to_numpy(zero_copy_only=False)
    if not kind and 2 * counts[has_digit].sum() <= counts.sum():
        return []
    found = [] if kind is Kind.DATE else _numbers(texts)
    most = max((each.rows_read(counts) for each in found), default=0)
    if kind is not Kind.NUMERIC and 2 * most <= counts.sum():
        found += _dates(texts)
    most = max((each.rows_read(counts) for each in found), default=0)
    if not most:
        return []
    first, *rest = (each for each in found if each.rows_read(counts) == most)
    if any(not np.array_equal(each.values, first.values, equal_nan=True) for each in rest):
        return [first, *rest]
    return [Spelling(first.kind, "", first.values) if rest else first]


def _numbers(texts: pa.Array) -> list[Spelling]:
    could_be_number = pc.match_substring_regex(texts, _NUMBER_START)
    if not pc.any(could_be_number).as_py():
        return []
    bare = pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, _UNITS, ""))
    for negative in r"^\(\s*(.*?)\s*\)$", r"^[−–-]\s*(.*)$", r"^(.*\d)-$":
        bare = pc.replace_substring_regex(bare, negative, r"-\1")
    return [_read_numbers(bare, *marks) for marks in (".,", ",.")]


def number_pattern(decimal: str, thousands: str) -> str:
    """A regular expression for a number with these marks."""
    gap = f"[{thousands}{_SPACERS}]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{gap}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
    return rf"^[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?$"


def _read_numbers(texts: pa.Array, decimal: str, thousands: str) -> Spelling:
    fits = pc.match_substring_regex(texts, number_pattern(decimal, thousands))
    digits = pc.replace_substring_regex(texts, f"[{thousands}{_SPACERS}]", "")
    digits = pc.replace_substring(digits, decimal, ".")
    fits = pc.and_(fits, pc.less_equal(pc.count_substring(digits, "."), 1))
    numbers = pc.if_else(fits, digits, "nan").cast(pa.float64())
    return Spelling(Kind.NUMERIC, decimal, numbers.to_numpy())


def _dates(texts: pa.Array) -> list[Spelling]:
    with suppress(pa.ArrowInvalid):
        return [
            Spelling(
                Kind.DATE, "", texts.cast(pa.timestamp("ms")).cast(pa.int64()).to_numpy() * 1.0
            )
        ]
    probes = texts[:_PROBES].to_pylist()
    found = []
    for order in "dmy", "mdy", "ymd":
        if any(written_date(text, order) is not None for text in probes):
            moments = [written_date(text, order) for text in texts.to_pylist()]
            found.append(Spelling(Kind.DATE, order, np.array(moments, float)))
    return found
