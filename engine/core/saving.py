"""Writing files without losing the old one, or arming a spreadsheet."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fitbench.engine.core.drafts import draft_folder
from fitbench.engine.core.errors import InputError

_WRITE_BITS = 0o222
_FORMULA = re.compile(r"\s*[=+\-@]")
_NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?%?", re.IGNORECASE)


@contextmanager
def atomic(path: Path | str) -> Iterator[Path]:
    """Yield a path to write to. It replaces `path` only once it is whole and on the disk."""
    with _draft_for(path) as (draft, target):
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def check_writable(path: Path | str) -> None:
    """Raise now, before long work, the error that writing to `path` would give. It is untouched."""
    with _draft_for(path) as (draft, _):
        draft.write_bytes(b"\0")


def file_stamp(path: Path) -> tuple[int, int, int] | None:
    """A value that changes whenever the file is written or replaced. None if there is no file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


@contextmanager
def _draft_for(path: Path | str) -> Iterator[tuple[Path, Path]]:
    """A draft's path, and the file that it may replace. Any OSError becomes a plain message."""
    try:
        target = Path(os.path.realpath(path))
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is not a file. Choose another name.")
        if target.exists() and _is_write_protected(target):
            raise InputError(f"Cannot write {path}: it is write-protected. Choose another name.")
        with draft_folder(target.parent) as folder:
            yield folder / target.name, target
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _is_write_protected(file: Path) -> bool:
    """Renaming over a file ignores its permissions, and so does an administrator's access."""
    return not file.stat().st_mode & _WRITE_BITS or not os.access(file, os.W_OK)


def write_text(path: Path | str, text: str) -> None:
    """Write a text file as UTF-8, whole or not at all."""
    # Spreadsheets read a CSV file as UTF-8 only if it starts with a byte order mark.
    encoding = "utf-8-sig" if Path(path).suffix.lower() == ".csv" else "utf-8"
    with atomic(path) as draft:
        draft.write_text(text, encoding, newline="")


def inert(text: str) -> str:
    """The text, marked so that a spreadsheet shows it rather than runs it."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
