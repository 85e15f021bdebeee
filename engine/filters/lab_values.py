"""Numbers among which some are only limits, such as <0.5 and 45+."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, label_codes
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.files.notes import listed, quoted
from fitbench.engine.data.files.roles import looks_like_id
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.filters.base import FittedFilter, with_columns
from fitbench.engine.filters.columns import SingleColumnFilter, without_unused_note

_BELOW = re.compile(r"(?i)^\s*(<=?|=<|≤|＜|less than|under|below)\s*")
_ABOVE = re.compile(r"(?i)^\s*(>=?|=>|≥|＞|more than|over|above)\s*|(?<=\d)\s*\+\s*$")
_FIGURE = re.compile(r"[-−+]?[\d.,]*\d([eE][-+]?\d+)?%?")
_CODE = re.compile(r"0\d+|\d{16,}")
_PROBED_LABELS = 200
_FEW_LABELS = 20  # so few may be a scale, such as 0, 1, 2, 3+


def _without_limit(text: str) -> str:
    return _ABOVE.sub("", _BELOW.sub("", text)).strip()


def holds_lab_values(attribute: Attribute) -> bool:
    """Whether it is a quantity that a few limits or words have turned into text or many labels."""
    labels = attribute.labels
    if looks_like_id(attribute.name) or (attribute.is_nominal and len(labels) <= _FEW_LABELS):
        return False
    probes = [_without_limit(label) for label in labels[:: 1 + len(labels) // _PROBED_LABELS]]
    figures = [text for text in probes if _FIGURE.fullmatch(text)]
    if 2 * len(figures) < max(len(probes), 1) or any(map(_CODE.fullmatch, figures)):
        return False
    return not attribute.is_nominal or any(_without_limit(label) != label for label in labels)


def stray_labels(attribute: Attribute) -> list[str]:
    """Those of its labels that are not plain numbers."""
    return [label for label in attribute.labels if not _FIGURE.fullmatch(label)]


def _readings(texts: Sequence[str]) -> dict[str, Floats]:
    """The texts as numbers, by each decimal mark that reads the most. "" is either mark."""
    import pyarrow as pa  # late, so that the window starts without it

    from fitbench.engine.data.files.sheets.spellings import best_spellings

    found = best_spellings(pa.array(texts, pa.string()), np.ones(len(texts), int), Kind.NUMERIC)
    return {each.key: each.values for each in found} or {"": np.full(len(texts), np.nan)}


@stored("lab-numbers")
@dataclass(frozen=True)
class LabNumbers(FittedFilter):
    """Reads one column's texts as numbers. It needs no list of them, so new ones are read too."""

    column: int
    limits: str
    decimal: str  # the mark to go by if a file's own numbers could have either; "" if unknown

    def apply(self, table: Table) -> Table:
        old, values = table.attributes[self.column], table.values[:, self.column]
        if old.labels:
            codes = label_codes(values)
            numbers = self._numbers(old)
            words = [old.labels[at] for at in np.unique(codes[codes >= 0]) if np.isnan(numbers[at])]
            if words:
                note = f"In {quoted(old.name)}, read {listed(words, 3)} as missing."
                table = replace(table, notes=(*table.notes, note))
            values = np.append(numbers * [*map(self._factor, old.labels)], np.nan)[codes]
        new = Attribute(old.name, in_use=old.in_use or old.kind is Kind.TEXT)
        return with_columns(without_unused_note(table, old.name), {self.column: (new, values)})

    def _numbers(self, attribute: Attribute) -> Floats:
        texts = [_without_limit(label) for label in attribute.labels]
        numbers = np.full(len(texts), np.nan)
        for _ in range(2):  # a typed "<0,5" may stand among a workbook's stored numbers
            unread = np.flatnonzero(np.isnan(numbers))
            readings = _readings([texts[at] for at in unread])
            if len(readings) > 1 and not self.decimal:
                raise InputError(
                    f"The numbers in {quoted(attribute.name)} could have a decimal point or a "
                    "decimal comma. Choose the mark in “Read lab values”."
                )
            numbers[unread] = readings.get(self.decimal, next(iter(readings.values())))
        return np.where(np.isinf(numbers), np.nan, numbers)

    def _factor(self, text: str) -> float:
        is_below = bool(_BELOW.search(text))
        if self.limits == "missing" and (is_below or _ABOVE.search(text)):
            return np.nan
        is_halved = (
            self.limits == "half" and is_below and not _without_limit(text).startswith(("-", "−"))
        )
        return 0.5 if is_halved else 1.0


class LabValues(SingleColumnFilter):
    """Makes a column of numbers and limits numeric."""

    title = "Read lab values"
    help = "Make numbers of a column with values such as <0.5 or 45+. Other words become missing."
    kind: Literal["lab-values"] = "lab-values"
    name: str = setting("", "Attribute", "The one with such values.", among="nominal")
    limits: Literal["half", "limit", "missing"] = setting(
        "half",
        "A limit becomes",
        "Only a positive value below its limit is ever halved.",
        choices={
            "half": "Half the limit (<0.5 is 0.25, 45+ is 45)",
            "limit": "The limit (<0.5 is 0.5, 45+ is 45)",
            "missing": "Missing",
        },
    )
    decimal: Literal["", ".", ","] = setting(
        "",
        "Decimal mark",
        "Needed only if the numbers could have either, as 1,200 could.",
        choices={"": "As the numbers show", ".": "Point", ",": "Comma"},
        advanced=True,
    )

    @property
    def summary(self) -> str:
        ways = {"half": "< as half the limit", "limit": "limits kept", "missing": "limits missing"}
        return f"Read {self.name} as numbers, with {ways[self.limits]}"

    def fit(self, table: Table) -> FittedFilter:
        index = table.index_of(self.name)
        labels = table.attributes[index].labels
        readings = _readings([_without_limit(label) for label in labels])
        if labels and all(np.isnan(values).all() for values in readings.values()):
            raise InputError(f"{quoted(self.name)} holds no numbers.")
        proven = next(iter(readings)) if len(readings) == 1 else ""
        return LabNumbers(index, self.limits, self.decimal or proven)
