"""Writing files without losing the old one, or arming a spreadsheet."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fitbench.engine.core.errors import InputError

_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?%?", re.IGNORECASE)


@contextmanager
def atomic(path: Path | str) -> Iterator[Path]:
    """Yield a path to write to. It replaces `path` only once it is whole and on the disk."""
    target = Path(path).resolve()
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is not a file. Choose another name.")
        with tempfile.TemporaryDirectory(prefix=".saving-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_text(path: Path | str, text: str) -> None:
    # Spreadsheets read a CSV file as UTF-8 only if it starts with a byte order mark.
    encoding = "utf-8-sig" if Path(path).suffix.lower() == ".csv" else "utf-8"
    with atomic(path) as draft:
        draft.write_text(text, encoding, newline="")


def inert(text: str) -> str:
    """The text, marked so that a spreadsheet shows it rather than runs it."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
