"""From a file's bytes to its text."""

import codecs
import re

import numpy as np

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files.notes import Notes, quoted

_CHUNK = 1 << 20
_SAMPLE = 1 << 16
_WORD = re.compile(rb"[@-~\x80-\xff]+")
_UNICODE = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"
CODE_PAGES = {f"cp{number}": f"Windows-{number}" for number in (874, *range(1250, 1259))}
CODE_PAGES |= {"cp932": "Shift JIS", "gb18030": "GB 18030", "cp949": "Korean", "big5hkscs": "Big5"}


def detected_encoding(data: bytes, code_page: str = "") -> str:
    """The codec's name. `code_page`, if given, is the only one to consider beside Unicode."""
    import chardet

    sample = _sample(data)
    candidates = [*_UNICODE, *([code_page] if code_page else CODE_PAGES)]
    found = chardet.detect(
        sample,
        max_bytes=len(sample),
        include_encodings=candidates,
        compat_names=False,
        no_match_encoding=code_page or "cp1252",
    )
    if found["encoding"] is None:
        kind = (found["mime_type"] or "").replace("application/octet-stream", "")
        raise InputError(
            f"It is {kind or 'binary data'}, a format that Fitbench does not read. "
            "Export its table as .csv or .xlsx."
        )
    return found["encoding"]


def _sample(data: bytes) -> bytes:
    """The distinct words from the first accent on. Among a table's figures they would drown."""
    if b"\0" in data[:_SAMPLE]:  # UTF-16 or binary, which has no words to pick
        return data[:_SAMPLE]
    starts = range(0, len(data), _SAMPLE)
    start = next((at for at in starts if not data[at : at + _SAMPLE].isascii()), 0)
    end = data.find(b"\n", start + 2 * _SAMPLE) + 1 or len(data)
    words = _WORD.findall(data, data.rfind(b"\n", 0, start) + 1, end)
    return b" ".join(dict.fromkeys(words)) + b"\n"


def as_utf8(data: bytes, encoding: str) -> bytes:
    """The text as UTF-8 with plain line ends, which is what the parsers take."""
    if encoding != "ascii" or not data.isascii():
        try:
            data = data.decode(encoding).encode()
        except (LookupError, ValueError):
            raise InputError(f"It is not {quoted(encoding)} text. Name another encoding.") from None
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\0" in data:
        raise InputError("It is not text. If it should be, name its encoding, such as utf-16-le.")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data


def count_lines(data: bytes, start: int = 0) -> int:
    """The line ends from `start` on. Piece by piece, as one long call would hold up the window."""
    codes = np.frombuffer(data, np.uint8)
    return sum(
        int(np.count_nonzero(codes[at : at + _CHUNK] == ord("\n")))
        for at in range(start, len(data), _CHUNK)
    )


def note_sample_word(utf8: bytes, code_page: str, notes: Notes) -> None:
    """Show the first word with an accent, by which users can tell a wrong code page."""
    accent = re.search(rb"[\x80-\xff]", utf8)
    if accent:
        around = utf8[max(accent.start() - 20, 0) : accent.end() + 30].decode(errors="ignore")
        word = re.findall(r"\w*[^\0-\x7f]\w*", around)[0]
        notes.add(
            f"Read as {CODE_PAGES[code_page]} text. "
            f"If {quoted(word)} looks wrong, name another encoding",
            [utf8.count(b"\n", 0, accent.start()) + 1],
        )
