"""A table of text that can be copied and exported."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QTableView, QToolButton

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.saving import write_text
from fitbench.engine.reports.office import is_workbook, write_workbook
from fitbench.gui.theme import text_size
from fitbench.gui.widgets.basic import link, tooltip
from fitbench.gui.widgets.clipboard import CopiedTable
from fitbench.gui.widgets.dialogs import TABLE_KINDS, ask_to_save
from fitbench.gui.widgets.filling import fill_tool

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
Decorate = Callable[[int, int], QColor | None]
"""A colour for the cell at a row and column."""

_TOP = QModelIndex()
_MOST_HEIGHT_ASKED = 420  # which the smallest window has for a card that fills it


def _plain(row: int, column: int) -> None:
    return None


class GridModel(QAbstractTableModel):
    """The first `text_columns` columns are aligned to the left, and the figures to the right."""

    grid = Grid("", [], [])
    shade: Decorate = staticmethod(_plain)
    swatch: Decorate = staticmethod(_plain)
    tick: Callable[[int], bool | None] = staticmethod(lambda row: None)  # None for no box
    text_columns = 1
    toggled = Signal(int)  # a row's box was clicked

    def flags(self, index: Index) -> Qt.ItemFlag:
        has_box = not index.column() and self.tick(index.row()) is not None
        return super().flags(index) | Qt.ItemFlag(has_box and Qt.ItemFlag.ItemIsUserCheckable)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.toggled.emit(index.row())
        self.dataChanged.emit(index, index)
        return True

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.grid.rows)

    def columnCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.grid.header)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        if role == Role.DisplayRole:
            return self.grid.rows[row][column]
        if role == Role.ToolTipRole and len(self.grid.rows[row][column]) > 12:
            return tooltip(self.grid.rows[row][column])
        if role == Role.CheckStateRole and not column and self.tick(row) is not None:
            return Qt.CheckState.Checked if self.tick(row) else Qt.CheckState.Unchecked
        if role == Role.BackgroundRole:
            return self.shade(row, column)
        if role == Role.DecorationRole:
            return self.swatch(row, column)
        return self._alignment(column) if role == Role.TextAlignmentRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.grid.header):
            return None
        if role == Role.DisplayRole:
            return self.grid.header[section]
        if role == Role.ToolTipRole:
            return tooltip(self.grid.header[section])
        return self._alignment(section) if role == Role.TextAlignmentRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        left = column < self.text_columns
        side = Qt.AlignmentFlag.AlignLeft if left else Qt.AlignmentFlag.AlignRight
        return side | Qt.AlignmentFlag.AlignVCenter


class GridView(QTableView):
    """`Grid.rows` may be any sequence: only the rows in sight are asked for."""

    widest_column = 260
    widest_stretch = 110  # spare room widens a column up to this
    elastic = False  # the first column takes all spare room, and gives way first

    def __init__(self, name: str, model: GridModel | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self.setAccessibleName(name)
        self.cells = model or GridModel()
        self.needed_widths: list[int] = []
        self.setModel(self.cells)
        self.setIconSize(QSize(10, 10))
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(20)
        self.verticalHeader().setDefaultSectionSize(26)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # names often differ only at the end

    def show_grid(self, grid: Grid, shade: Decorate = _plain, swatch: Decorate = _plain) -> None:
        """Show this table. `shade` colours a cell, and `swatch` puts a key beside its text."""
        self.cells.beginResetModel()
        self.cells.grid, self.cells.shade, self.cells.swatch = grid, shade, swatch
        self.cells.endResetModel()
        self._fit_to_text()

    def ask_for_height(self, row_height: int, most_rows: int = 100) -> None:
        """Insist on room for the rows, within reason, and ask for no more."""
        header = self.horizontalHeader().sizeHint().height()
        needed = header + row_height * min(len(self.cells.grid.rows), most_rows) + 2
        self.setMinimumHeight(min(needed, _MOST_HEIGHT_ASKED))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        usual = super().sizeHint()
        return QSize(usual.width(), self.minimumHeight() or usual.height())

    def tools(self) -> tuple[QToolButton, ...]:
        """The links that copy it, export it and let it fill the window, for a card's header."""
        return (
            link("Copy", self.copy, "Copy the table, to paste into a document or spreadsheet"),
            link("Export…", self.export, "Save the table as CSV or an Excel workbook"),
            fill_tool(self),
        )

    def copy(self) -> None:
        """Put the whole table on the clipboard."""
        grid = self.cells.grid
        CopiedTable.of(grid.delimited("\t"), grid, range(self.cells.text_columns)).put()

    def export(self) -> None:
        """Ask for a file, and save the table in it as CSV or a workbook."""
        grid = self.cells.grid
        path = ask_to_save(self, "Export table", grid.title, TABLE_KINDS)
        if path and is_workbook(path):
            write_workbook(path, grid, range(self.cells.text_columns))
        elif path:
            write_text(path, grid.delimited())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_cells()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange and self.needed_widths:
            self._fit_to_text()

    def _fit_to_text(self) -> None:
        self._measure_columns()
        rows = self.verticalHeader()
        rows.setDefaultSectionSize(max(rows.defaultSectionSize(), self.fontMetrics().height() + 2))
        self.fit_cells()

    def _measure_columns(self) -> None:
        """From a few rows' longest text: Qt's own measuring asks for every role of every cell."""
        self.ensurePolished()
        grid, advance = self.cells.grid, self.fontMetrics().horizontalAdvance
        count = len(grid.rows)
        step = 1 + count * len(grid.header) // 5000
        sampled = [grid.rows[row] for row in range(count - 1, -1, -max(step, count // 100))]
        self.needed_widths = []
        widest = self.widest_column * text_size() // 100
        for column, texts in enumerate(zip(grid.header, *sampled, strict=True)):
            swatch = 20 if count and self.cells.swatch(0, column) else 0
            swatch += 24 if count and not column and self.cells.tick(0) is not None else 0
            longest = max(texts[1:], key=len, default="")
            width = max(advance(texts[0]), advance(longest) + swatch) + 18
            self.needed_widths.append(min(width, widest))

    def fit_cells(self) -> None:
        """Share the room among the columns, after a change of table or of size."""
        needed = self.needed_widths
        if self.elastic and needed:
            needed = [
                max(self.viewport().width() - sum(needed[1:]), min(needed[0], 110)),
                *needed[1:],
            ]
        self.spread_columns(needed, self.viewport().width())

    def spread_columns(self, needed: list[int], room: int) -> None:
        """Give each column the width that it needs, and an equal part of the room left over."""
        spare = max(room - sum(needed), 0) // max(len(needed), 1)
        for column, width in enumerate(needed):
            self.setColumnWidth(column, max(width, min(width + spare, self.widest_stretch)))
