"""The cells of one sheet of an Excel workbook, spelled as a CSV file would have them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.matching import positions
from fitbench.engine.data.files.notes import Notes, listed, quoted
from fitbench.engine.data.files.options import ReadOptions
from fitbench.engine.data.files.sheets.header import Record, find_header
from fitbench.engine.data.files.sheets.layout import Sheet, columns_of, sheet_of
from fitbench.engine.data.table import Table

_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*>')


def workbook_sheet(
    path: Path,
    options: ReadOptions,
    notes: Notes,
    advance: Callable[[float], None],
    like: Table | None,
) -> Sheet:
    try:
        _check_size(path, advance)
        book = CalamineWorkbook.from_path(path)
        names = book.sheet_names
        wanted = [_named(options.sheet, names)] if options.sheet else _shown_first(book)
        sheet = next(
            (
                each
                for each in map(book.get_sheet_by_name, wanted)
                if each.height > 1 and (each.width > 1 or like)
            ),
            None,
        )
    except (BadZipFile, CalamineError, RuntimeError):
        raise InputError(
            "It is no Excel workbook, or is damaged or locked. Save it again."
        ) from None
    if sheet is None:
        raise InputError("It has no table of at least two rows and two columns.")
    if len(names) > 1 and not options.sheet:
        others = [name for name in names if name != sheet.name]
        notes.add(f"Read the sheet {quoted(sheet.name)}; there is also {listed(others)}")

    def records() -> Iterator[Record]:
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if not line % 1024:
                advance(min(line / sheet.height, 1))
            yield line, [*map(_text, cells)]

    header = find_header(records(), options, notes, like)
    cells = columns_of(records(), header, notes)
    return replace(sheet_of(*cells, header, options, notes), siblings=tuple(names))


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


def _check_size(path: Path, advance: Callable[[float], None]) -> None:
    """A sheet is loaded as one rectangle, however far apart its cells are."""
    with ZipFile(path) as archive:
        limits.check_bytes(sum(part.file_size for part in archive.infolist()))
        for name in filter(re.compile(r"worksheets/[^/]+$").search, archive.namelist()):
            rows = columns = 0
            with archive.open(name) as part:
                while chunk := part.read(1 << 22):
                    advance(0)
                    if cells := _FILLED_CELL.findall(chunk):
                        rows = max(rows, int(cells[-1][1]))
                        columns = max(columns, *map(_column_number, {cell[0] for cell in cells}))
                        limits.check_shape(rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _text(cell: object) -> str:
    if isinstance(cell, float):  # a fourth decimal keeps 1.234 from looking like thousands
        return re.sub(r"(\.\d{3})$", r"\g<1>0", repr(cell).removesuffix(".0"))
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
