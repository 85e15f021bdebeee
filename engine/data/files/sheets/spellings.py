"""The ways in which a column's cells can be read as numbers or as dates."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.files.dates import written_date
from fitbench.engine.data.table import Kind

_SPACERS = " \u00a0\u202f\u2009'’"
_UNITS = r"[$€£¥₹%]|\b(?:USD|EUR|GBP|CHF)\b"
_PROBES = 50


@dataclass(frozen=True)
class Spelling:
    kind: Kind
    key: str  # the decimal mark or the date order
    values: Floats  # NaN where a cell cannot be read so

    @property
    def fitting(self) -> int:
        return int(np.count_nonzero(~np.isnan(self.values)))


def best_spellings(texts: pa.Array, kind: Kind | None) -> list[Spelling]:
    """Those that read the most cells. More than one means that they disagree."""
    spread = texts.take(np.arange(0, len(texts), 1 + len(texts) // 1000))
    if not kind and not pc.any(pc.match_substring_regex(spread, r"\d")).as_py():
        return []
    found = [] if kind is Kind.DATE else _numbers(texts)
    if kind is not Kind.NUMERIC and 2 * max((each.fitting for each in found), default=0) <= len(
        texts
    ):
        found += _dates(texts)
    most = max((each.fitting for each in found), default=0)
    if not most:
        return []
    first, *rest = (each for each in found if each.fitting == most)
    if any(not np.array_equal(each.values, first.values, equal_nan=True) for each in rest):
        return [first, *rest]
    return [Spelling(first.kind, "", first.values) if rest else first]


def _numbers(texts: pa.Array) -> list[Spelling]:
    with suppress(pa.ArrowInvalid):  # the usual column, which needs no patterns
        texts[:_PROBES].cast(pa.float64())  # a long cast fails slowly
        values = texts.cast(pa.float64()).to_numpy()
        if not any(
            pc.any(pc.match_substring(part, ".")).as_py() for part in (texts[:_PROBES], texts)
        ):
            return [Spelling(Kind.NUMERIC, "", values)]
        if not pc.all(pc.match_substring_regex(texts[:1000], _pattern(",", "."))).as_py():
            return [Spelling(Kind.NUMERIC, ".", values)]
    bare = pc.utf8_trim_whitespace(pc.replace_substring_regex(texts, _UNITS, ""))
    for negative in r"^\(\s*(.*?)\s*\)$", r"^[−–-]\s*(.*)$", r"^(.*\d)-$":
        bare = pc.replace_substring_regex(bare, negative, r"-\1")
    return [_read_numbers(bare, *marks) for marks in (".,", ",.")]


def _pattern(decimal: str, thousands: str) -> str:
    gap = f"[{thousands}{_SPACERS}]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{gap}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
    return rf"^[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?$"


def _read_numbers(texts: pa.Array, decimal: str, thousands: str) -> Spelling:
    fits = pc.match_substring_regex(texts, _pattern(decimal, thousands))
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
    orders = [
        o for o in ("dmy", "mdy", "ymd") if any(written_date(x, o) is not None for x in probes)
    ]
    coded = texts.dictionary_encode()
    distinct, codes = coded.dictionary.to_pylist() if orders else [], coded.indices.to_numpy()
    return [
        Spelling(
            Kind.DATE, order, np.array([written_date(x, order) for x in distinct], float)[codes]
        )
        for order in orders
    ]
