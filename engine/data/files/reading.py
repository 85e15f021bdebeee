"""From a file of any format to a table."""

import json
import re
import zlib
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.files.arff.reading import read_arff
from fitbench.engine.data.files.formats import JSON_SUFFIXES, Contents, Format, unpacked
from fitbench.engine.data.files.matching import matched
from fitbench.engine.data.files.options import Ambiguous, ReadOptions
from fitbench.engine.data.files.request import ReadRequest
from fitbench.engine.data.files.roles import without_synthetic_rows
from fitbench.engine.data.files.text import CODE_PAGES, as_utf8, detected_encoding, note_sample_word
from fitbench.engine.data.table import Table

_ARFF_START = re.compile(rb"(?:\s|%[^\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_JSON_START = re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


def read_table(
    path: Path | str,
    options: ReadOptions | None = None,
    progress: Progress = silent,
    like: Table | None = None,
) -> Table:
    """The table in a data file. Columns that `like` has too are given its types and spellings."""
    file = Path(path)
    request = ReadRequest(
        file, options or ReadOptions(), like, lambda done: progress(f"Reading {file.name}", done)
    )
    try:
        request.advance(0)
        table = _read(unpacked(file, progress), request)
    except Ambiguous:
        raise
    except InputError as error:
        raise InputError(f"Cannot open {file.name}. {error}") from None
    except (OSError, EOFError, zlib.error, BadZipFile, NotImplementedError) as error:
        reason = getattr(error, "strerror", None) or "it is damaged"
        raise InputError(f"Cannot read {file}: {reason}.") from None
    roles, notes = request.roles, request.notes
    table = roles.applied_to(without_synthetic_rows(table, notes), notes)
    reading = replace(table.reading, path=str(path), options=json.dumps(request.options.overruled))
    reading = replace(reading, is_ungrouped=roles.is_ungrouped)
    return replace(table, notes=notes.sentences(), reading=reading)


def _read(contents: Contents, request: ReadRequest) -> Table:
    if contents.format is Format.TEXT:
        return _read_text(contents, request)
    from fitbench.engine.data.files import sheets  # late, as it loads Arrow

    if contents.format is Format.WORKBOOK:
        sheet = sheets.workbook_sheet(contents.data, request)
    elif contents.format is Format.PARQUET:
        sheet = sheets.parquet_sheet(contents.data, request)
    else:
        sheet = sheets.statistics_sheet(contents.data, contents.format, request)
    return sheets.table_of(contents.name.stem, sheet, request)


def _read_text(contents: Contents, request: ReadRequest) -> Table:
    options, like, notes = request.options, request.like, request.notes
    inherited = like.reading.code_page if like is not None else ""
    encoding = options.encoding or detected_encoding(contents.data, inherited)
    code_page = encoding if encoding in CODE_PAGES else ""
    name, data = contents.name.stem, as_utf8(contents.data, encoding)
    if not data or data.isspace():
        raise InputError("It is empty.")
    if code_page and not options.encoding:
        note_sample_word(data, code_page, notes)
    if contents.suffix == ".arff" or _ARFF_START.match(data):
        if like is None and options.overruled.keys() - {"encoding"}:
            notes.add(
                "An ARFF file declares its own layout and types, so only the encoding applies"
            )
        table = read_arff(name, data, request.roles, notes, request.advance)
    else:
        from fitbench.engine.data.files import sheets  # late, as it loads Arrow

        is_json = contents.suffix in JSON_SUFFIXES or _JSON_START.match(data)
        read_sheet = sheets.json_sheet if is_json else sheets.delimited_sheet
        table = sheets.table_of(name, read_sheet(data, request), request)
    return replace(table, reading=replace(table.reading, code_page=code_page))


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
