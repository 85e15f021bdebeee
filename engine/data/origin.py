"""Which file a table came from, and whether that file is still as it was."""

import zlib
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path

from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.files import ReadOptions, read_table
from fitbench.engine.data.files.limits import MAX_BYTES
from fitbench.engine.data.table import Table

_CHUNK = 1 << 20


def read_source(
    path: Path | str, options: ReadOptions | None = None, progress: Progress = silent
) -> Table:
    """Read a data file, and note in the table what `has_changed` and `source_file` need."""
    checksum = _checksum(Path(path))  # first, so that a change during the reading shows as one
    table = read_table(path, options, progress)
    reading = replace(table.reading, full_path=str(Path(path).absolute()), checksum=checksum)
    return replace(table, reading=reading)


def source_file(source: Table) -> Path:
    """The file that a table was read from."""
    return Path(source.reading.full_path or source.reading.path).absolute()


def has_changed(source: Table) -> bool:
    """Whether the table's file now has other contents. False if that cannot be known."""
    if not source.reading.checksum:
        return False
    return _checksum(source_file(source)) not in ("", source.reading.checksum)


def data_set_of(source: Table) -> Hashable:
    """A key that tables share if they were read in one way from one version of one file."""
    reading = source.reading
    return source_file(source), reading.options, reading.checksum or id(source)


def _checksum(path: Path) -> str:
    """Empty for what cannot be read, is too large to open, or can be read only once, as a pipe."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_BYTES:
            return ""
        crc = 0
        with path.open("rb") as file:
            for chunk in iter(lambda: file.read(_CHUNK), b""):
                crc = zlib.crc32(chunk, crc)
            return f"{file.tell()}:{crc:08x}"
    except OSError:
        return ""
