"""What was assumed or mended in a file, with the lines where."""

from collections.abc import Iterable, Sequence
from unicodedata import normalize

MAX_NOTES = 200


def quoted(text: str) -> str:
    return f"“{text[:60]}…”" if len(text) > 60 else f"“{text}”"


def listed(texts: Sequence[str], most: int = 8) -> str:
    return _some([quoted(text) for text in texts[:most]], len(texts))


def _some(first: list[str], count: int) -> str:
    return ", ".join(first) + (f" and {count - len(first):,} more" if count > len(first) else "")


class Notes:
    def __init__(self) -> None:
        self._lines: dict[str, list[int]] = {}

    def add(self, text: str, lines: Iterable[int] = ()) -> None:
        """The same text on many lines makes one note."""
        self._lines.setdefault(text, []).extend(lines)

    def sentences(self) -> tuple[str, ...]:
        said = [text + _where(sorted(set(lines))) + "." for text, lines in self._lines.items()]
        if len(said) > MAX_NOTES:
            said[MAX_NOTES:] = [f"There are {len(said) - MAX_NOTES:,} more notes like these."]
        return tuple(said)


def _where(lines: list[int]) -> str:
    return f" ({_some([f'line {line}' for line in lines[:3]], len(lines))})" if lines else ""


def folded(text: str) -> str:
    """The same for spellings that differ in case, spaces or how accents are composed."""
    return normalize("NFKC", " ".join(text.split())).casefold()
