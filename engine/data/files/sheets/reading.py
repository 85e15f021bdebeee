"""Tables that declare nothing: CSV files and workbooks. Importing this loads Arrow."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files.matching import positions
from fitbench.engine.data.files.notes import Notes, listed
from fitbench.engine.data.files.options import DECIMAL_MARKS, ReadOptions
from fitbench.engine.data.files.sheets.columns import Interpreter
from fitbench.engine.data.files.sheets.delimited import delimited_sheet
from fitbench.engine.data.files.sheets.layout import Sheet
from fitbench.engine.data.files.sheets.workbook import workbook_sheet
from fitbench.engine.data.table import Attribute, Reading, Table

Advance = Callable[[float], None]


def read_delimited(
    name: str, data: bytes, options: ReadOptions, notes: Notes, advance: Advance, like: Table | None
) -> Table:
    sheet = delimited_sheet(data, options, notes, lambda share: advance(share / 2), like)
    return _table(name, sheet, options, notes, advance, like)


def read_workbook(
    path: Path, options: ReadOptions, notes: Notes, advance: Advance, like: Table | None
) -> Table:
    sheet = workbook_sheet(path, options, notes, lambda share: advance(share / 2), like)
    return _table(path.stem, sheet, options, notes, advance, like)


def _table(
    name: str,
    sheet: Sheet,
    options: ReadOptions,
    notes: Notes,
    advance: Advance,
    like: Table | None,
) -> Table:
    width = len(sheet.names)
    known = like.attributes if like is not None else ()
    places = positions(sheet.names, [each.name for each in known])
    models = [None if place is None else known[place] for place in places]
    if like is None and (unknown := [each for each in options.types if each not in sheet.names]):
        raise InputError(f"It has no column {listed(unknown)}. It has {listed(sheet.names)}.")
    inherited = dict(like.reading.spellings) if like else {}
    if like and (like.reading.separator == ";") != (sheet.separator == ";"):  # another locale's
        inherited = {name: key for name, key in inherited.items() if key not in DECIMAL_MARKS}
    interpreter = Interpreter(sheet, options, notes, inherited)
    values, attributes = np.empty((len(sheet.lines), width), order="F"), dict[int, Attribute]()
    # A column that could be read in two ways waits for what the others show.
    for may_wait in (True, False):
        for index in (at for at in range(width) if at not in attributes):
            advance((1 + len(attributes) / width) / 2)
            if column := interpreter.read(index, models[index], may_wait):
                attributes[index], values[:, index] = column
    spellings = tuple(interpreter.spellings.items())
    reading = Reading("", "{}", spellings, sheet.siblings, sheet.separator, sheet.has_header)
    ordered = tuple(attributes[index] for index in range(width))
    return Table(name, ordered, values, np.ones(len(values)), width - 1, reading=reading)
