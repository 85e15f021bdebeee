"""Putting a table on the clipboard."""

from collections.abc import Container
from typing import NamedTuple

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from fitbench.engine.core.grid import Grid
from fitbench.engine.reports.office import table_markup

MOST_MARKED_UP_CELLS = 20_000  # a larger table goes as text alone, which spreadsheets take too


class CopiedTable(NamedTuple):
    """A table as text with tabs, and as HTML, which a word processor pastes as a table."""

    text: str
    markup: str

    @classmethod
    def of(cls, text: str, grid: Grid, text_columns: Container[int]) -> "CopiedTable":
        """From the grid and its text. Any thread can make it."""
        is_small = len(grid.rows) * len(grid.header) <= MOST_MARKED_UP_CELLS
        return cls(text, table_markup(grid, text_columns) if is_small else "")

    def put(self) -> None:
        """Put it on the clipboard."""
        contents = QMimeData()
        contents.setText(self.text)
        if self.markup:
            contents.setHtml(self.markup)
        QGuiApplication.clipboard().setMimeData(contents)
