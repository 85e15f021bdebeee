"""Tables for word processors and spreadsheets: numbers are numbers, and all else stays text."""

import re
from collections.abc import Container, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.core.saving import atomic, inert

_NUMBER = re.compile(r"-?(0|[1-9]\d*|[1-9]\d{0,2}(,\d{3})+)(\.(?P<decimals>\d+))?%?", re.ASCII)
_TINY_OR_HUGE = re.compile(r"-?[1-9](\.\d+)?e[+-]\d\d", re.ASCII)
_MOST_DIGITS = 15  # that a spreadsheet keeps of a whole number
_MOST_COLUMNS, _LONGEST_TEXT = 16_384, 32_767  # the format's limits
_MOST_CELLS = 1_000_000  # they are all held in memory, and this keeps within its limit on rows


def _as_number(text: str) -> tuple[float, str] | None:
    """The value and the format that shows it as it is written. None for text, such as “007”."""
    if _TINY_OR_HUGE.fullmatch(text):
        return float(text), "General"
    match = _NUMBER.fullmatch(text)
    if not match or len(text.partition(".")[0]) > _MOST_DIGITS:
        return None
    style = "#,##0" if "," in text else "0"
    if match["decimals"]:
        style += "." + "0" * min(len(match["decimals"]), _MOST_DIGITS)
    digits = text.replace(",", "")
    if digits.endswith("%"):
        return float(digits.replace("%", "e-2")), style + "%"
    return float(digits), style


def table_markup(grid: Grid, text_columns: Container[int]) -> str:
    """The table as HTML for the clipboard, which Word and Excel paste as a table."""

    def cell(text: str, column: int, tag: str) -> str:
        style = "text-align:left" if column in text_columns else "text-align:right"
        if tag == "th" or column in text_columns or not _as_number(text):
            style += ";mso-number-format:'\\@'"  # or Excel would read “1-2” as a date
        return f'<{tag} style="{style}">{escape(inert(text))}</{tag}>'

    def line(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(cell(text, column, tag) for column, text in enumerate(cells))}</tr>"

    lines = [line(grid.header, "th"), *(line(cells, "td") for cells in grid.rows)]
    table = '<table border="1" cellpadding="4" style="border-collapse:collapse">'
    return f'<meta charset="utf-8">{table}{"".join(lines)}</table>'


def is_workbook(path: Path) -> bool:
    """Whether a table that is saved under this name is to be a workbook."""
    return path.suffix.lower() == ".xlsx"


def write_workbook(
    path: Path, grid: Grid, text_columns: Container[int], progress: Progress = silent
) -> None:
    """Write the table as an .xlsx file. The header and `text_columns` hold only text."""
    import xlsxwriter

    if len(grid.rows) * len(grid.header) > _MOST_CELLS or len(grid.header) > _MOST_COLUMNS:
        raise InputError(
            f"A workbook is written with up to {_MOST_CELLS:,} cells, in up to "
            f"{_MOST_COLUMNS:,} columns. Export this table as CSV."
        )
    with (
        atomic(path) as draft,
        draft.open("wb") as file,
        xlsxwriter.Workbook(file, {"in_memory": True}) as book,
    ):
        _fill(book, grid, text_columns, progress)


def _fill(book: Any, grid: Grid, text_columns: Container[int], progress: Progress) -> None:
    sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
    number_format = cache(lambda style: book.add_format({"num_format": style}))
    for column, title in enumerate(grid.header):
        sheet.write_string(0, column, title, bold)
    for row, cells in enumerate(grid.rows, 1):
        if not row % 500:
            progress("Writing rows", row / len(grid.rows))
        for column, text in enumerate(cells):
            number = None if column in text_columns else _as_number(text)
            if number:
                sheet.write_number(row, column, number[0], number_format(number[1]))
            elif len(text) > _LONGEST_TEXT:
                raise InputError(
                    f"A workbook's cell holds at most {_LONGEST_TEXT:,} characters, and row "
                    f"{row:,} has more. Export this table as CSV."
                )
            elif text:
                sheet.write_string(row, column, text)
    sheet.freeze_panes(1, 0)
    sheet.autofit()
