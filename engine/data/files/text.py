"""From a file's bytes to its text."""

import codecs
import re

import numpy as np

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files.notes import Notes, quoted

_CHUNK = 1 << 20
_UNICODE = "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"
_CODE_PAGES = {f"cp{number}": f"Windows-{number}" for number in (874, *range(1250, 1259))}
_CODE_PAGES |= {"cp932": "Shift JIS", "gb18030": "GB 18030", "cp949": "Korean", "big5hkscs": "Big5"}


def as_utf8(data: bytes, encoding: str | None, notes: Notes) -> bytes:
    """The text as UTF-8 with plain line ends, which is what the parsers take."""
    if not data:
        return data
    codec = encoding or _detected_encoding(data)
    if encoding or codec not in ("ascii", "utf-8"):
        try:
            text = data.decode(codec)
            data = text.encode()
        except (LookupError, ValueError):
            raise InputError(f"It is not {quoted(codec)} text. Name another encoding.") from None
        if not encoding and codec in _CODE_PAGES:
            _note_sample_word(text, _CODE_PAGES[codec], notes)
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


def _detected_encoding(data: bytes) -> str:
    import chardet

    examined = _CHUNK // 8 if data.isascii() else len(data)  # more of the same would show nothing
    found = chardet.detect(
        data, max_bytes=examined, include_encodings=[*_UNICODE, *_CODE_PAGES], compat_names=False
    )
    if found["encoding"] is None:
        kind = (found["mime_type"] or "").replace("application/octet-stream", "")
        raise InputError(
            f"It is {kind or 'binary data'}, a format that Fitbench does not read. "
            "Export its table as .csv or .xlsx."
        )
    return found["encoding"]


def _note_sample_word(text: str, code_page: str, notes: Notes) -> None:
    accent = re.search(r"[^\0-\x7f]", text)
    if accent:
        around = text[max(accent.start() - 20, 0) : accent.end() + 20]
        word = re.findall(r"\w*[^\0-\x7f]\w*", around)[0]
        notes.add(
            f"Read as {code_page} text. If {quoted(word)} looks wrong, name another encoding",
            [text.count("\n", 0, accent.start()) + 1],
        )
