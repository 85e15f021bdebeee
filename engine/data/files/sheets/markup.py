"""What a workbook's XML says of its sheets beyond their values, found before they are loaded."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from fitbench.engine.data.files import limits

Area = tuple[tuple[int, int], tuple[int, int]]
"""A first and a last cell, each as a row and a column from 0."""

_CHUNK = 1 << 22
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*>')
_HIDDEN = re.compile(rb'<(?:\w+:)?(row|col) ([^>]*hidden="(?:1|true)"[^>]*)>')
_FORMULA = re.compile(
    rb'c r="([A-Z]+)\d+"([^>/]*)>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)\s*(?:<v>([^<]*)</v>)?'
)


@dataclass
class Markup:
    """One sheet's hidden rows and columns, merged cells and formulas. Places count from 0."""

    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: set[int] = field(default_factory=set)
    uncalculated_columns: set[int] = field(default_factory=set)
    merged: list[Area] = field(default_factory=list)  # in OpenDocument; calamine knows Excel's


def markup_of(archive: ZipFile, check_cancelled: Callable[[], None]) -> dict[str, Markup]:
    """Each sheet's, by name. Refuses a sheet past the limits, as it is loaded as one rectangle."""
    limits.check_bytes(sum(part.file_size for part in archive.infolist()))
    if "content.xml" in archive.namelist():
        return _OpenDocumentScan().sheets_of(archive, check_cancelled)
    workbook = archive.read("xl/workbook.xml")
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    # Programs that cannot calculate store 0 as each result, and ask Excel to calculate on loading.
    no_results = {b"", b"0"} if b'fullCalcOnLoad="1"' in workbook else {b""}
    sheets = {}
    for sheet in ElementTree.fromstring(workbook).iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        part = "xl/" + targets[link].removeprefix("/").removeprefix("xl/")
        sheets[sheet.get("name", "")] = _excel_markup(archive, part, no_results, check_cancelled)
    return sheets


def _excel_markup(
    archive: ZipFile, name: str, no_results: set[bytes], check_cancelled: Callable[[], None]
) -> Markup:
    markup, rows, columns = Markup(), 0, 0
    calculated: set[bytes] = set()
    with_formulas: set[bytes] = set()
    with archive.open(name) as part:
        for chunk in iter(lambda: part.read(_CHUNK), b""):
            check_cancelled()
            cells = _FILLED_CELL.findall(chunk)
            if cells:
                rows = max(rows, int(cells[-1][1]))
                columns = max(columns, *map(_column_number, {cell[0] for cell in cells}))
                limits.check_shape(rows, columns)
            for tag, attributes in _HIDDEN.findall(chunk) if b"hidden=" in chunk else ():
                numbers = dict(re.findall(rb'(\w+)="(\d{1,7})"', attributes))
                if tag == b"row":
                    markup.hidden_rows.append(int(numbers.get(b"r", 0)) - 1)
                else:
                    first, last = int(numbers.get(b"min", 1)), int(numbers.get(b"max", 0))
                    markup.hidden_columns.update(range(first - 1, min(last, limits.MAX_ATTRIBUTES)))
            for letters, attributes, result in _FORMULA.findall(chunk) if b"<f" in chunk else ():
                with_formulas.add(letters)
                if result not in no_results or b't="str"' in attributes:
                    calculated.add(letters)
    markup.uncalculated_columns = {_column_number(x) - 1 for x in with_formulas - calculated}
    return markup


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


class _OpenDocumentScan:
    """OpenDocument gives no cell's place, and abbreviates repeats, so places must be counted."""

    def __init__(self) -> None:
        self._sheets: dict[str, Markup] = {}
        self._markup = Markup()
        self._row = self._next_row = self._column = self._declared_columns = self._width = 0

    def sheets_of(self, archive: ZipFile, check_cancelled: Callable[[], None]) -> dict[str, Markup]:
        """Each sheet's markup, by name."""
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        with archive.open("content.xml") as part:
            for chunk in iter(lambda: part.read(_CHUNK), b""):
                check_cancelled()
                parser.Parse(chunk)
        return self._sheets

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        def number(key: str) -> int:
            return int(attributes.get(f"table:number-{key}", 1))

        is_hidden = attributes.get("table:visibility", "visible") != "visible"
        if tag == "table:table":
            self._markup = self._sheets[attributes.get("table:name", "")] = Markup()
            self._next_row = self._declared_columns = self._width = 0
        elif tag == "table:table-column":
            first = self._declared_columns
            self._declared_columns += number("columns-repeated")
            if is_hidden:
                last = min(self._declared_columns, limits.MAX_ATTRIBUTES)
                self._markup.hidden_columns.update(range(first, last))
        elif tag == "table:table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += number("rows-repeated")
            if is_hidden:
                self._markup.hidden_rows.append(self._row)
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            row, column = self._row, self._column
            self._column += number("columns-repeated")
            if "office:value-type" in attributes:
                self._width = max(self._width, self._column)
                limits.check_shape(self._next_row, self._width)
            elif "table:formula" in attributes and "office:string-value" not in attributes:
                self._markup.uncalculated_columns.add(column)
            if number("rows-spanned") > 1:
                last_row = row + number("rows-spanned") - 1
                self._markup.merged.append(((row, column), (last_row, column)))
