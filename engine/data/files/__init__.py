"""Reading and writing data files."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from fitbench.engine.data.files.arff import read_arff
from fitbench.engine.data.files.notes import Notes
from fitbench.engine.data.files.options import Ambiguous, ReadOptions
from fitbench.engine.data.files.roles import SYNTHETIC_MARK, without_synthetic_rows
from fitbench.engine.data.files.text import as_utf8, read_bytes
from fitbench.engine.data.files.writing import write_table
from fitbench.engine.data.table import Table
from fitbench.engine.errors import InputError
from fitbench.engine.progress import Progress, silent

__all__ = [
    "SUFFIXES",
    "SYNTHETIC_MARK",
    "Ambiguous",
    "ReadOptions",
    "read_like",
    "read_table",
    "write_table",
]

SUFFIXES = (".arff", ".arff.gz")


def read_table(
    path: Path | str, options: ReadOptions | None = None, progress: Progress = silent
) -> Table:
    path, notes = Path(path), Notes()
    try:
        data = as_utf8(read_bytes(path, progress), options and options.encoding, notes)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    table = read_arff(path.stem, data, notes, lambda share: progress("Reading", share))
    return without_synthetic_rows(replace(table, notes=notes.sentences()))


def read_like(
    path: Path | str,
    training: Table,
    progress: Progress = silent,
    *,
    optional: Collection[str] = (),
    options: ReadOptions | None = None,
) -> Table:
    table = read_table(path)
    if table.attributes != training.attributes:
        raise InputError(f"{table.name} does not have the attributes of {training.name}.")
    return table
