"""The cells of one sheet of a workbook, spelled as a CSV file would have them."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files.matching import positions
from fitbench.engine.data.files.notes import Notes, listed, quoted
from fitbench.engine.data.files.request import ReadRequest
from fitbench.engine.data.files.sheets.header import Header, find_header
from fitbench.engine.data.files.sheets.layout import columns_of, sheet_of
from fitbench.engine.data.files.sheets.markup import Area, Markup, markup_of
from fitbench.engine.data.files.sheets.sheet import Record, Sheet
from fitbench.engine.data.files.sheets.spellings import cell_text

_DAMAGE = BadZipFile, CalamineError, ExpatError, ParseError, KeyError, RuntimeError, ValueError


def workbook_sheet(data: bytes, request: ReadRequest) -> Sheet:
    """The sheet that the options name, or else the first that holds a table."""
    notes = request.notes
    try:
        markups: dict[str, Markup] = {}
        is_excel = True
        if data.startswith(b"PK"):  # the older .xls is too small a format to pass any limit
            with ZipFile(io.BytesIO(data)) as archive:
                markups = markup_of(archive, lambda: request.advance(0))
                is_excel = "content.xml" not in archive.namelist()
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _chosen_sheet(book, is_excel, request)
    except InputError:
        raise
    except _DAMAGE:
        raise InputError("It is no workbook, or is damaged or locked. Save it again.") from None
    markup = markups.get(sheet.name, Markup())

    def records() -> Iterator[Record]:
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for line, cells in enumerate(rows, 1):
            if not line % 1024:
                request.advance(min(line / sheet.height, 1) / 2)
            yield line, [x.value if isinstance(x, CellError) else cell_text(x) for x in cells]

    first_column = sheet.start[1] if sheet.start else 0
    header = find_header(records(), request)
    merged = sheet.merged_cell_ranges if is_excel else markup.merged
    rows = _filled_down(records(), merged, first_column, header, notes)
    result = sheet_of(*columns_of(rows, header, notes), header, notes)
    titles = header.names or [f"column {at + 1}" for at in range(sheet.width)]
    _note_markup(markup, dict(enumerate(titles, first_column)), result.lines, notes)
    return replace(result, siblings=tuple(book.sheet_names))


def _chosen_sheet(book: CalamineWorkbook, is_excel: bool, request: ReadRequest) -> CalamineSheet:
    names, told = book.sheet_names, request.options.sheet
    for name in [_named(told, names)] if told else _shown_first(book):
        sheet = book.get_sheet_by_name(name, load_merged_cells=is_excel)
        if sheet.height > 1 and (sheet.width > 1 or request.like is not None):
            others = [other for other in names if other != name]
            if others and not told:
                request.notes.add(f"Read the sheet {quoted(name)}; there is also {listed(others)}")
            return sheet
    raise InputError("It has no table of at least two rows and two columns.")


def _shown_first(book: CalamineWorkbook) -> list[str]:
    sheets = sorted(book.sheets_metadata, key=lambda each: each.visible != SheetVisibleEnum.Visible)
    return [each.name for each in sheets]


def _named(wanted: str, names: list[str]) -> str:
    (place,) = positions([wanted], names)
    if place is None and wanted.isdecimal() and 0 < int(wanted) <= len(names):
        place = int(wanted) - 1
    if place is None:
        raise InputError(f"It has no sheet {quoted(wanted)}. It has {listed(names)}.")
    return names[place]


def _filled_down(
    records: Iterable[Record], merged: list[Area], first_column: int, header: Header, notes: Notes
) -> Iterator[Record]:
    """A cell that is merged over several rows of data gives its value to each of them."""
    starting: dict[int, list[tuple[int, int]]] = {}  # by first line: the column and the last line
    for (top, left), (bottom, _) in merged:
        if header.last_line <= top < bottom:
            starting.setdefault(top + 1, []).append((left - first_column, bottom + 1))
    running: dict[int, tuple[str, int]] = {}  # by column: the value and the last line
    for line, cells in records:
        for column, (value, last_line) in running.items() if any(cells) else ():
            if line <= last_line:
                cells[column] = value
                notes.add("A merged cell's value holds for each of its rows", [line])
        for column, last_line in starting.get(line, ()):
            if 0 <= column < len(cells):
                running[column] = cells[column], last_line
        yield line, cells


def _note_markup(markup: Markup, titles: dict[int, str], lines: Ints, notes: Notes) -> None:
    def named(columns: set[int]) -> str:
        return listed([title for at, title in titles.items() if at in columns and title])

    hidden_lines = {row + 1 for row in markup.hidden_rows}.intersection(lines.tolist())
    if hidden_lines:
        notes.add("Rows that are hidden in the workbook were read like the others", hidden_lines)
    if named(markup.hidden_columns):
        notes.add(
            f"Hidden in the workbook, but read like the others: {named(markup.hidden_columns)}"
        )
    if named(markup.uncalculated_columns):
        notes.add(
            f"The formulas in {named(markup.uncalculated_columns)} have no stored results. "
            "Open the workbook in a spreadsheet program, and save it"
        )
