"""What was assumed or mended in a file, with the lines where."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

MAX_NOTES = 200


def quoted(text: str) -> str:
    """A user's text in quotes, cut short if it is long."""
    return f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"


def listed(texts: Sequence[str], most: int = 8) -> str:
    """The first texts in quotes, and how many more there are."""
    return _some([quoted(text) for text in texts[:most]], len(texts))


def _some(first: list[str], count: int) -> str:
    return ", ".join(first) + (f" and {count - len(first):,} more" if count > len(first) else "")


class Notes:
    """Collects the notes on a file while it is read."""

    def __init__(self) -> None:
        self._lines: dict[str, list[int]] = {}

    def add(self, text: str, lines: Iterable[int] = ()) -> None:
        """The same text on many lines makes one note."""
        self._lines.setdefault(text, []).extend(lines)

    def extend(self, other: "Notes") -> None:
        """Add all the notes of another collection."""
        for text, lines in other._lines.items():
            self.add(text, lines)

    def sentences(self) -> tuple[str, ...]:
        """The notes as users read them, in the order in which they were first made."""
        said = [text + _where(sorted(set(lines))) + "." for text, lines in self._lines.items()]
        if len(said) > MAX_NOTES:
            said[MAX_NOTES:] = [f"There are {len(said) - MAX_NOTES:,} more notes like these."]
        return tuple(said)


def _where(lines: list[int]) -> str:
    return f" ({_some([f'line {line}' for line in lines[:3]], len(lines))})" if lines else ""


def folded(text: str) -> str:
    """The same for spellings that differ in case, spaces or how accents are composed."""
    return normalize("NFKC", " ".join(text.split())).casefold()
