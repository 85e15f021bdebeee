"""Sparse ARFF rows, such as `{0 4, 3 yes}`, which liac-arff reads and writes.

It is told that every attribute is a string, so that it only splits and joins; types, and the
weights and comments that it does not know, are ours. Its quoting differs from Weka's, so quoted
words pass through it masked.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from fitbench.engine.data.files.arff.words import QUOTED, unquoted

_MASK = "\ue000"
_MASKED = re.compile(_MASK + "([0-9a-f]+)")
_QUOTED_OR_COMMENT = re.compile(QUOTED + "|%.*")
_WEIGHT = re.compile(r"(?<=\})[\s,]*(?:\{\s*([^{}\s]+)\s*\})?[\s,]*$")
_ENTRY = re.compile(r"([^\s,{}]+)[\s,]+([^\s,{}]+)[\s,]*")  # Weka takes commas and spaces alike
_NOT_WHOLE = "a sparse row is not whole. Write it like {0 4, 3 yes}."


def is_sparse_row(line: str) -> bool:
    """Whether the line begins as a sparse row does."""
    return line.lstrip(" \t,").startswith("{")


class SparseSplitter:
    """Splits the sparse rows of a file with so many attributes."""

    def __init__(self, width: int) -> None:
        import arff

        self._width, self._line = width, ""
        self._faults = arff.ArffException, ValueError
        self._rows = arff.load(self._lines(), return_type=arff.LOD_GEN)["data"]

    def split(self, line: str) -> tuple[dict[int, str], str | None]:
        """The row's words by attribute, and its weight if it has one. Raises a ValueError."""
        masked = _QUOTED_OR_COMMENT.sub(_masked, line).strip(" \t\r,")
        for word in re.findall(r"(?<![^\s,{])['\"][^\s,}]*", masked):
            unquoted(word)  # an open quote
        ending = _WEIGHT.search(masked)
        if not ending:
            raise ValueError(_NOT_WHOLE)
        entries = _ENTRY.findall(masked[: ending.start()])
        tidy, count = _ENTRY.subn(r"\1 \2,", masked[: ending.start()])
        self._line = tidy.replace(",}", "}")
        self._check_indexes([index for index, _ in entries])
        try:
            words = next(self._rows) if self._line.strip("{} \t") else {}
        except self._faults:
            raise ValueError(_NOT_WHOLE) from None
        if len(words) != count or not self._line.endswith("}"):
            raise ValueError(_NOT_WHOLE)
        return {index: _unmasked(word or "?") for index, word in words.items()}, ending[1]

    def _check_indexes(self, indexes: list[str]) -> None:
        seen = set()
        for index in indexes:
            if not index.isdecimal() or int(index) >= self._width or int(index) in seen:
                raise ValueError(
                    f"a sparse row has the index “{_unmasked(index)}”. "
                    f"Use each of 0 to {self._width - 1} once."
                )
            seen.add(int(index))

    def _lines(self) -> Iterator[str]:
        yield "@relation sparse"
        yield from (f"@attribute a{index} string" for index in range(self._width))
        yield "@data"
        while True:
            yield self._line


def sparse_lines(rows: Sequence[Mapping[int, str]], width: int) -> list[str]:
    """Rows of ARFF words, by attribute, as sparse lines."""
    import arff

    data = [
        {index: _QUOTED_OR_COMMENT.sub(_masked, word) for index, word in row.items()}
        for row in rows
    ]
    attributes = [(f"a{index}", "STRING") for index in range(width)]
    file: dict[str, Any] = {"relation": "sparse", "attributes": attributes, "data": data}
    return [_unmasked(line) for line in arff.ArffEncoder().iter_encode(file) if line[:1] == "{"]


def _masked(match: re.Match[str]) -> str:
    return "" if match[0][0] == "%" else _MASK + match[0].encode().hex()


def _unmasked(text: str) -> str:
    if _MASK not in text:
        return text
    return _MASKED.sub(lambda match: bytes.fromhex(match[1]).decode(), text)
