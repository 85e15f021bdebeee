"""From a sheet's cells to a table's attributes, values and class."""

import numpy as np

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files.default_class import default_class
from fitbench.engine.data.files.matching import positions
from fitbench.engine.data.files.notes import listed
from fitbench.engine.data.files.request import ReadRequest
from fitbench.engine.data.files.sheets.columns import ColumnReader
from fitbench.engine.data.files.sheets.conventions import Conventions, Undecided
from fitbench.engine.data.files.sheets.sheet import Sheet, in_threads
from fitbench.engine.data.table import Attribute, Reading, Table


def table_of(name: str, sheet: Sheet, request: ReadRequest) -> Table:
    """Type every column, and choose the class."""
    like = request.like
    unknown = [each for each in request.options.types if each not in sheet.names]
    if like is None and unknown:
        raise InputError(f"It has no column {listed(unknown)}. It has {listed(sheet.names)}.")
    conventions = Conventions(request, sheet.separator)
    known = like.attributes if like is not None else ()
    places = positions(sheet.names, [each.name for each in known])
    values = np.empty((len(sheet.lines), len(places)), order="F")
    readers = [
        ColumnReader(sheet, index, conventions, place, values[:, index])
        for index, place in enumerate(places)
    ]
    attributes = [Attribute(title) for title in sheet.names]

    waiting = []  # columns that could be read in two ways wait for what the others show
    for index, cells in enumerate(in_threads(ColumnReader.parse, readers)):
        request.advance((1 + index / len(readers)) / 2)
        try:
            attributes[index], values[:, index] = readers[index].read(cells)
        except Undecided:
            waiting.append((index, cells))
    conventions.may_wait = False
    for index, doubtful in waiting:
        attributes[index], values[:, index] = readers[index].read(doubtful)

    class_index = len(readers) - 1
    if like is None:
        if request.roles.class_name in sheet.names:
            class_index = sheet.names.index(request.roles.class_name)
        else:
            class_index = default_class(attributes, values, request.notes)
        target = readers[class_index]
        if class_index != len(readers) - 1:  # the last column's cells are still at hand
            cells = target.parse()
        attributes[class_index], values[:, class_index] = target.read(cells, is_class=True)
    for reader in readers:
        request.notes.extend(reader.notes)
    reading = Reading(
        spellings=tuple(conventions.spellings),
        sheets=sheet.siblings,
        separator=sheet.separator,
        has_header=sheet.has_header,
    )
    weights = np.ones(len(values))
    return Table(name, tuple(attributes), values, weights, class_index, reading=reading)
