"""From a formula as it is typed to an expression that `ast` can parse."""

import re
from collections.abc import Sequence

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files.matching import positions
from fitbench.engine.data.files.notes import quoted
from fitbench.engine.data.table import Attribute, Kind
from fitbench.engine.filters.base import plain_value
from fitbench.engine.filters.formulas.operations import FUNCTIONS
from fitbench.engine.filters.formulas.terms import MISSING, Term, ValueType

_LABEL = re.compile(r'"((?:[^"]|"")*)"|\'([^\']*)\'|“([^”]*)”|‘([^’]*)’')
_BRACKETED = re.compile(r"\[((?:[^\]]|\]\])*)\]|`([^`]*)`")
_NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_WORD = re.compile(r"\w+")
_SIGN = re.compile(r"\*\*|[<>=!]=|<>|\S")
_SIGNS = {sign: sign for sign in ("+", "-", "*", "/", "**", "(", ")", ",", "<", ">", "<=", ">=")}
_SIGNS |= {"=": "==", "==": "==", "<>": "!=", "!=": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_SIGNS |= {"^": "**", "×": "*", "÷": "/", "−": "-", ";": ","}
_POWERS = {"²": 2.0, "³": 3.0}
_TRUTHS = {"true": 1.0, "false": 0.0}
_TYPES: dict[Kind, ValueType] = {Kind.NUMERIC: "number", Kind.DATE: "date"}


def as_typed(name: str) -> str:
    """An attribute's name as a formula can always hold it: in brackets, unless it is one word."""
    is_plain = name.isidentifier() and name.lower() not in ("and", "or", "not", *_TRUTHS)
    return name if is_plain else f"[{name.replace(']', ']]')}]"


class Tokens:
    """A formula in Python's syntax. None of the user's text is in `expression`: each value has
    become a key of `leaves`, and each function its name with `_` after it."""

    def __init__(self, formula: str, attributes: Sequence[Attribute]) -> None:
        self.leaves: dict[str, Term] = {}
        self._attributes = attributes
        self._names = [each.name for each in attributes]
        self._lowered = {name.lower() for name in self._names}
        self._lengths = sorted({len(name) for name in self._names if name}, reverse=True)
        self._parts: list[str] = []
        rest = formula.strip().removeprefix("=").lstrip()
        while rest:
            rest = rest[self._take(rest) :].lstrip()
        self.expression = " ".join(self._parts)

    def _take(self, rest: str) -> int:
        """Take the first token, and give its length."""
        label, bracketed = _LABEL.match(rest), _BRACKETED.match(rest)
        if label:
            text = label[label.lastindex or 0].replace('""', '"')
            self._add(Term("constant", "label", text=text) if text else MISSING)
            return label.end()
        if bracketed:
            self._add_column(bracketed[bracketed.lastindex or 0].replace("]]", "]"))
            return bracketed.end()
        name, number, word = self._bare_name(rest), _NUMBER.match(rest), _WORD.match(rest)
        if number and number.end() >= len(name):
            value = plain_value(number[0], Kind.NUMERIC)
            self._add(MISSING if value is None else Term("constant", "number", number=value))
            return number.end()
        if word and word.end() >= len(name) and self._add_word(word[0], rest[word.end() :]):
            return word.end()
        if name:
            self._add_column(name)
            return len(name)
        if word and word[0] not in _POWERS:
            raise InputError(
                f'There is no attribute {quoted(word[0])}. A label goes in quotes, as in "yes".'
            )
        return self._take_sign(rest)

    def _take_sign(self, rest: str) -> int:
        sign = _SIGN.findall(rest[:2])[0]
        if sign == "?":
            self._add(MISSING)
        elif sign in _POWERS:
            self._parts.append("**")
            self._add(Term("constant", "number", number=_POWERS[sign]))
        elif sign in _SIGNS:
            self._parts.append(_SIGNS[sign])
        elif sign in "\"'“‘[`":
            raise InputError(f"The {sign} is never closed.")
        else:
            raise InputError(f"A formula cannot hold {quoted(sign)}.")
        return len(sign)

    def _bare_name(self, rest: str) -> str:
        """The longest attribute's name with which the text starts; it may hold spaces or signs."""
        for length in self._lengths:
            start, following = rest[:length], rest[length : length + 1]
            cuts_a_word = following not in _POWERS and _WORD.fullmatch(start[-1] + following)
            if start.lower() in self._lowered and not (following and cuts_a_word):
                return "" if start in _SIGNS else start
        return ""

    def _add_word(self, word: str, after: str) -> bool:
        """Add a function's name or a keyword, if the word is one."""
        lowered, is_called = word.lower(), after.lstrip().startswith("(")
        follows_value = bool(self._parts) and self._parts[-1] in (")", *self.leaves)
        if lowered in ("and", "or") and follows_value:
            self._parts.append(lowered)
        elif is_called and lowered in FUNCTIONS:
            self._parts.append(lowered + "_")
        elif lowered in self._lowered:
            return False
        elif lowered == "not":
            self._parts.append(lowered)
        elif lowered in _TRUTHS:
            self._add(Term("constant", "condition", number=_TRUTHS[lowered]))
        elif is_called:
            known = ", ".join(sorted(FUNCTIONS))
            raise InputError(f"There is no function {quoted(word)}. There are: {known}.")
        else:
            return False
        return True

    def _add_column(self, name: str) -> None:
        (place,) = positions([name], self._names)
        if place is None:
            raise InputError(f"There is no attribute {quoted(name)}.")
        attribute = self._attributes[place]
        self._add(Term("column", _TYPES.get(attribute.kind, "label"), text=attribute.name))

    def _add(self, leaf: Term) -> None:
        key = f"_{len(self.leaves)}"
        self.leaves[key] = leaf
        self._parts.append(key)
