"""From a file to its text."""

import codecs
import gzip
import re
from collections import deque
from pathlib import Path

import numpy as np

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.notes import Notes, quoted

_CHUNK = 1 << 20


def read_bytes(path: Path, progress: Progress) -> bytes:
    limits.check_bytes(path.stat().st_size)
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    with gzip.open(path) as packed:
        size = 0  # measured first, so that too large a file is refused without being kept
        while chunk := packed.read(_CHUNK):
            progress(f"Unpacking {path.name}", 0)
            limits.check_bytes(size := size + len(chunk))
        packed.seek(0)
        return packed.read(size)


def as_utf8(data: bytes, encoding: str | None, notes: Notes) -> bytes:
    """The text as UTF-8 with plain line ends, which is what the parsers take."""
    if encoding or not _is_utf8(data):
        data = _decoded(data, encoding, notes).encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\0" in data:
        raise InputError("It is not text. If it should be, name its encoding, such as utf-16-le.")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _is_utf8(data: bytes) -> bool:
    """Piece by piece, as one long call would hold up the window."""
    try:
        deque(
            codecs.iterdecode(
                (data[at : at + _CHUNK] for at in range(0, len(data), _CHUNK)), "utf-8"
            ),
            0,
        )
    except UnicodeDecodeError:
        return False
    return True


def count_lines(data: bytes, start: int = 0) -> int:
    codes = np.frombuffer(data, np.uint8)
    return sum(
        int(np.count_nonzero(codes[at : at + _CHUNK] == ord("\n")))
        for at in range(start, len(data), _CHUNK)
    )


def _decoded(data: bytes, encoding: str | None, notes: Notes) -> str:
    if encoding:
        try:
            return data.decode(encoding)
        except (LookupError, ValueError):
            raise InputError(f"It is not {quoted(encoding)} text. Name another encoding.") from None
    from charset_normalizer import from_bytes

    found = from_bytes(data, cp_isolation=["utf_16", "cp1252"]).best()
    if found is None:
        raise InputError(
            "It is not UTF-8, UTF-16 or Western text. Name its encoding, such as cp1252."
        )
    text = str(found)
    if found.encoding == "cp1252" and (accent := re.search(r"[^\0-\x7f]", text)):
        around = text[max(accent.start() - 20, 0) : accent.end() + 20]
        word = re.findall(r"\w*[^\0-\x7f]\w*", around)[0]
        notes.add(
            f"Read as Windows-1252 text. If {quoted(word)} looks wrong, name another encoding",
            [text.count("\n", 0, accent.start()) + 1],
        )
    return text
