"""A declared attribute, and the values of the words written under it."""

import math
import re
from dataclasses import dataclass, field

from fitbench.engine.data.files.arff.words import unquoted
from fitbench.engine.data.files.dates import ISO_PATTERN, java_pattern, moment
from fitbench.engine.data.files.notes import listed, quoted
from fitbench.engine.data.table import Attribute, Kind


@dataclass
class Field:
    """An attribute while its file is being read."""

    name: str
    kind: Kind
    codes: dict[str, int] = field(default_factory=dict)
    pattern: str = ISO_PATTERN
    mended: dict[str, str] = field(default_factory=dict)  # words not taken as written, and why

    def __post_init__(self) -> None:
        self._date = java_pattern(self.pattern) if self.kind is Kind.DATE else None

    @property
    def attribute(self) -> Attribute:
        """The attribute, with the labels or strings met so far."""
        return Attribute(self.name, self.kind, tuple(self.codes), self.kind is not Kind.TEXT)

    def value(self, word: str) -> float:
        """Raises a ValueError that says what is wrong with the word."""
        if word == "?":
            return math.nan
        text = unquoted(word)
        if self.kind is Kind.TEXT:
            return self.codes.setdefault(text, len(self.codes))
        if text in self.codes:
            return self.codes[text]
        if text in ("?", "<null>"):  # the second is KEEL's
            return math.nan
        if self.kind is Kind.NOMINAL:
            return self._near_label(word, text)
        return self._moment(word, text, self._date) if self._date else self._number(word, text)

    def _number(self, word: str, text: str) -> float:
        try:
            number = float(re.sub(r"(?<=\d)[dfDF]$", "", text).replace("_", " "))
        except ValueError:
            raise ValueError(
                f"{quoted(self.name)} is numeric, but has {quoted(text)}. "
                "Write a number, or ? for a missing value."
            ) from None
        if math.isinf(number):
            self.mended[word] = f"Infinite values of {quoted(self.name)} were read as missing"
            return math.nan
        return number

    def _moment(self, word: str, text: str, date: re.Pattern[str]) -> float:
        found = date.match(text)
        value = moment(found.groupdict()) if found else None
        if not found or value is None:
            raise ValueError(
                f"{quoted(text)} is not a date like {quoted(self.pattern)}, "
                f"as {quoted(self.name)} declares. Correct the date or the pattern."
            )
        if len(found.groupdict().get("year") or "") == 2:
            self.mended[word] = (
                f"Two-digit years in {quoted(self.name)} were read as in Weka: "
                "from 80 years ago to 20 years ahead"
            )
        if text[found.end() :].strip():
            self.mended[word] = f"Ignored what follows the date pattern in {quoted(self.name)}"
        return value

    def _near_label(self, word: str, text: str) -> float:
        near = [label for label in self.codes if label.strip().lower() == text.strip().lower()]
        if len(near) != 1:
            raise ValueError(
                f"{quoted(text)} is not among the labels of {quoted(self.name)} "
                f"({listed(list(self.codes))}). Correct it, or declare it."
            )
        self.mended[word] = f"Read {quoted(text)} as {quoted(near[0])} in {quoted(self.name)}"
        return self.codes[near[0]]
