"""The text of a scheme: a class's name and its options, which are taken one by one."""

import math
import re
from collections.abc import Sequence

from fitbench.engine.core.errors import InputError

_WORD = re.compile(r"""  "((?:\\.|[^"\\])*)"  |  '((?:\\.|[^'\\])*)'  |  (\S+)  """, re.X | re.S)
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r"}
_TYPOGRAPHY = str.maketrans("“”–−", '""--')  # as a handout's word processor leaves a scheme
_NESTED = "--"  # the options after it are those of an inner scheme
_DEEPEST = 20

_IDLE_FLAGS = "-output-debug-info", "-do-not-check-capabilities"
_IDLE_OPTIONS = "-num-decimal-places", "-batch-size", "-num-slots"


def words_of(text: str) -> list[str]:
    """Split at spaces. Quoted text is one word, in which a backslash escapes a character."""
    words = []
    for in_double, in_single, bare in _WORD.findall(text.translate(_TYPOGRAPHY)):
        if bare.startswith(('"', "'")):
            raise InputError(f"The quote that starts {bare} is not closed.")
        quoted = in_double or in_single
        words.append(bare or re.sub(r"\\(.)", lambda x: _ESCAPES.get(x[1], x[1]), quoted))
    return words


class Scheme:
    """Reading an option removes it, so that `finish` can refuse those that nobody has read."""

    def __init__(self, words: Sequence[str]) -> None:
        if not words or words[0].startswith("-"):
            raise InputError("A scheme starts with Weka's name for it, as in “J48 -C 0.25 -M 2”.")
        self.full_name, *options = words
        self.name = self.full_name.rpartition(".")[2]
        if options.count(_NESTED) > _DEEPEST:
            raise InputError(f"Schemes can be nested up to {_DEEPEST} deep.")
        end = options.index(_NESTED) if _NESTED in options else len(options)
        self._own, self._nested = options[:end], options[end + 1 :]
        self._holds_another = False
        self.ignore(*_IDLE_OPTIONS)
        for option in _IDLE_FLAGS:
            self.flag(option)

    @classmethod
    def of(cls, text: str) -> "Scheme":
        """From a scheme's text."""
        return cls(words_of(text))

    def is_named(self, name: str) -> bool:
        """Whether this is its short name, in any case."""
        return self.name.casefold() == name.casefold()

    def flag(self, option: str) -> bool:
        """Whether an option that takes no value is there."""
        is_there = option in self._own
        if is_there:
            self._own.remove(option)
        return is_there

    def text(self, option: str, default: str = "") -> str:
        """An option's value."""
        if option not in self._own:
            return default
        place = self._own.index(option)
        if place + 1 == len(self._own):
            raise InputError(f"{self.name}'s option {option} needs a value.")
        value = self._own[place + 1]
        del self._own[place : place + 2]
        return value

    def number(self, option: str, default: float) -> float:
        """An option's value, as a number."""
        value = self.text(option, str(default))
        try:
            number = float(value)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise InputError(f"{self.name}'s option {option} takes a number, not “{value}”.")
        return number

    def only(self, option: str, default: float | str) -> None:
        """Take an option of which Fitbench has the default value alone."""
        if isinstance(default, str):
            value = self.text(option, default)
        else:
            number = self.number(option, default)
            value, default = f"{number:g}", f"{default:g}"
        if value != default:
            raise self.lacking(f"{option} {value}", f"It works as {option} {default} does.")

    def ignore(self, *options: str) -> None:
        """Take options, with their values, that change no answer."""
        for option in options:
            self.text(option)

    def quoted(self, option: str, default: str) -> "Scheme":
        """The scheme that is an option's value."""
        return Scheme.of(self.text(option, default))

    def each_quoted(self, option: str, default: str) -> list["Scheme"]:
        """The schemes of an option that may be repeated."""
        schemes = [self.quoted(option, default)]
        while option in self._own:
            schemes.append(self.quoted(option, default))
        return schemes

    def nested(self, option: str, default: str) -> "Scheme":
        """The scheme that an option names, whose own options come after “--”."""
        options = self._nested
        self._nested, self._holds_another = [], True
        return Scheme([*words_of(self.text(option, default)), *options])

    def tail(self, option: str, default: str) -> "Scheme":
        """Cut off a second nested scheme: one that runs from this option to the end."""
        words = [*self._own, _NESTED, *self._nested]
        if option not in words:
            return Scheme([default])
        place = words.index(option)
        rest = Scheme([self.full_name, *words[:place]])
        self._own, self._nested = rest._own, rest._nested
        return Scheme([word for word in words[place + 1 :] if word != _NESTED])

    def require(self, name: str) -> None:
        """Refuse any other class in this place."""
        if not self.is_named(name):
            raise InputError(f"Fitbench has no {self.name}. In its place it has {name} only.")

    def lacking(self, option: str, advice: str = "") -> InputError:
        """The error for an option that Fitbench has no counterpart of."""
        return InputError(f"Fitbench has nothing like {self.name}'s {option}. {advice}".strip())

    def finish(self) -> None:
        """Refuse the first option that has not been taken."""
        left = [*self._own, *self._nested]
        if left and left[0].startswith("-"):
            advice = "Leave it out to run without it."
            if self._holds_another:
                advice = "An inner scheme's options go after “--”."
            raise self.lacking(f"option {left[0]}", advice)
        if left:
            raise InputError(f"“{left[0]}” is no option of {self.name}. Is a quote missing?")
