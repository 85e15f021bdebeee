"""From a file of any format to a table."""

import json
import re
import zlib
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.files.arff.reading import read_arff
from fitbench.engine.data.files.matching import matched
from fitbench.engine.data.files.notes import Notes
from fitbench.engine.data.files.options import Ambiguous, ReadOptions
from fitbench.engine.data.files.roles import grouped, without_synthetic_rows
from fitbench.engine.data.files.stated_roles import StatedRoles
from fitbench.engine.data.files.text import as_utf8, read_bytes
from fitbench.engine.data.table import Table

PROJECT_SUFFIX = ".fitbench"
WORKBOOKS = ".xlsx", ".xlsm"
SUFFIXES = ".arff", ".arff.gz", ".csv", ".csv.gz", ".tsv", ".txt", ".data", *WORKBOOKS
_ARFF_START = re.compile(rb"(?:\s|%[^\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)


def read_table(
    path: Path | str,
    options: ReadOptions | None = None,
    progress: Progress = silent,
    like: Table | None = None,
) -> Table:
    """Columns that `like` has too are given its types and spellings."""
    written, path, options, notes = str(path), Path(path), options or ReadOptions(), Notes()
    roles = StatedRoles()
    try:
        table = _read(path, options, roles, notes, progress, like)
    except Ambiguous:
        raise
    except InputError as error:
        raise InputError(f"Cannot open {path.name}. {error}") from None
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or "it is damaged"
        raise InputError(f"Cannot read {path}: {reason}.") from None
    reading = replace(table.reading, path=written, options=json.dumps(options.overruled))
    table = roles.applied_to(without_synthetic_rows(table, notes), notes)
    table = replace(table, notes=notes.sentences(), reading=reading)
    if table.group_index is not None or roles.is_ungrouped:
        return table
    return grouped(table)


def _read(
    path: Path,
    options: ReadOptions,
    roles: StatedRoles,
    notes: Notes,
    progress: Progress,
    like: Table | None,
) -> Table:
    def advance(share: float) -> None:
        progress(f"Reading {path.name}", share)

    advance(0)
    inner = Path(re.sub(r"(?i)\.gz$", "", path.name))
    if inner.suffix.lower() in WORKBOOKS:
        from fitbench.engine.data.files.sheets import read_workbook

        return read_workbook(path, options, notes, advance, like)
    if inner.suffix.lower() in (".xls", ".ods", PROJECT_SUFFIX):
        raise InputError(
            "It is not a data file that Fitbench reads. Save its table as .xlsx or .csv."
        )
    data = as_utf8(read_bytes(path, progress), options.encoding, notes)
    if not data or data.isspace():
        raise InputError("It is empty.")
    if inner.suffix.lower() == ".arff" or _ARFF_START.match(data):
        if like is None and options.overruled.keys() - {"encoding"}:
            notes.add(
                "An ARFF file declares its own layout and types, so only the encoding applies"
            )
        return read_arff(inner.stem, data, roles, notes, advance)
    from fitbench.engine.data.files.sheets import read_delimited

    return read_delimited(inner.stem, data, options, notes, advance, like)


def read_like(
    path: Path | str,
    training: Table,
    needed: Collection[str],
    class_name: str,
    progress: Progress = silent,
    options: ReadOptions | None = None,
) -> Table:
    """A test or prediction file, read as its training file was, with that file's attributes."""
    inherited = json.loads(training.reading.options)
    for own_layout in ("sheet", "separator", "header_row"):
        if inherited.get(own_layout) != 0:
            inherited.pop(own_layout, None)
    options = ReadOptions(**inherited | (options.overruled if options else {}))
    return matched(read_table(path, options, progress, training), training, needed, class_name)
