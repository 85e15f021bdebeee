"""How one file spells its values: its missing words, decimal marks and date orders."""

import re

import numpy as np
import pyarrow as pa

from fitbench.engine.data.files.notes import Notes, quoted
from fitbench.engine.data.files.options import DATE_ORDERS, DECIMAL_MARKS, Ambiguous
from fitbench.engine.data.files.request import ReadRequest
from fitbench.engine.data.files.sheets.labels import MISSING, NO_NUMBER, words_in
from fitbench.engine.data.files.sheets.spellings import Spelling
from fitbench.engine.data.table import Attribute, Kind


class Undecided(Exception):
    """A column can be read in two ways, and the columns still unread may show which is meant."""


class Conventions:
    """What the columns of a file share, and inherit from its training file."""

    def __init__(self, request: ReadRequest, separator: str) -> None:
        self.options, self.like = request.options, request.like
        self.may_wait = True
        self.spellings: dict[tuple[str, str], None] = {}  # columns' names, with their spellings
        never_missing = words_in(self.options.not_missing)
        self.missing = (MISSING | words_in(self.options.missing)) - never_missing
        self.missing_among_numbers = self.missing | (NO_NUMBER - never_missing)
        self.missing_numbers = [
            float(word) for word in self.missing if re.fullmatch(r"-?\d+(\.\d+)?", word)
        ]
        self._separator = separator
        self._proven: set[str] = set()  # spellings that some column allows no doubt about
        self._inherited = set(self.like.reading.spellings if self.like is not None else ())
        if self.like is not None and (self.like.reading.separator == ";") != (separator == ";"):
            # It comes from another locale, so it has its own decimal mark.
            self._inherited = {pair for pair in self._inherited if pair[1] not in DECIMAL_MARKS}

    def inherits(self, name: str, key: str) -> bool:
        """Whether the training file spelled this column so."""
        return (name, key) in self._inherited

    def record(self, name: str, key: str) -> None:
        """Keep a column's spelling for test and prediction files."""
        self.spellings[name, key] = None

    def prove(self, name: str, kind: Kind, key: str, notes: Notes) -> None:
        """Record the only spelling that fits a column. Doubtful columns then follow it."""
        told = self._told(kind)
        if told and key not in ("", told):
            notes.add(f"{quoted(name)} can only be read by “{key}”, not “{told}”")
        self._proven.add(key)
        self.record(name, key)

    def choose(self, name: str, texts: pa.Array, found: list[Spelling], notes: Notes) -> Spelling:
        """The spelling that is meant, among those that fit. Raises `Ambiguous` if none shows."""
        kind = found[0].kind
        if len(found) == 1:
            self.prove(name, kind, found[0].key, notes)
            return found[0]
        if self.may_wait:
            raise Undecided
        by_key = {each.key: each for each in found}
        row = int(np.argmax(np.ptp([each.values for each in found], axis=0) > 0))
        example, proven = texts[row].as_py(), by_key.keys() & self._proven
        meanings = {key: Attribute(name, kind).text(by_key[key].values[row]) for key in by_key}

        usual = None
        if not proven and "." in example and self._separator != ";":
            usual = "."
        preferred = [self._told(kind), *(key for key in by_key if self.inherits(name, key))]
        if len(proven) == 1:
            preferred += proven
        if example.count(".") == 2:
            preferred.append("dmy")  # nobody writes the month first with points
        key = next((key for key in (*preferred, usual) if key in by_key), None)
        if key is None:
            question = f"{quoted(example)} in {quoted(name)} can be read in more than one way."
            if kind is not Kind.DATE:
                raise Ambiguous("decimal", meanings, question)
            orders = {key: f"{text} ({DATE_ORDERS[key]})" for key, text in meanings.items()}
            raise Ambiguous("date_order", orders, question)
        if key not in (self._told(kind), usual) and meanings[key] != example:
            notes.add(f"In {quoted(name)}, read {quoted(example)} as {meanings[key]}")
        self.record(name, key)
        return by_key[key]

    def _told(self, kind: Kind) -> str | None:
        return self.options.date_order if kind is Kind.DATE else self.options.decimal
