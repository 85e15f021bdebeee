"""The confusion matrix, fitted to its room."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.grid import Grid
from fitbench.engine.reports.text import class_letters
from fitbench.gui.theme import blend, class_colour, colour
from fitbench.gui.widgets.grid import GridModel, GridView, Index, Role

_TALLEST_ROW = 32


class _Cells(GridModel):
    """The first `lettered` classes go by letters, as in the report. A copy keeps their names."""

    lettered = 0

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        value = super().data(index, role)
        if role == Role.DisplayRole and not index.column() and index.row() < self.lettered:
            return f"{class_letters(index.row())} = {value}"
        if role == Role.ForegroundRole and self.grid.rows[index.row()][index.column()] == "0":
            return colour("faint")
        return value

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role == Role.DisplayRole and 0 < section <= self.lettered:
            return class_letters(section - 1)
        return super().headerData(section, orientation, role)


class ConfusionMatrix(GridView):
    """Where the classes' names are too wide to head their columns, letters stand for them."""

    def __init__(self) -> None:
        self._cells, self._classes = _Cells(), 0
        super().__init__("Confusion matrix", self._cells)
        self.setShowGrid(True)
        self.horizontalHeader().setMinimumSectionSize(20)
        self.verticalHeader().setMinimumSectionSize(10)

    def show_matrix(self, matrix: Grid, fractions: Floats) -> None:
        """`fractions`, of each true class given each answer, set the depth of the cells' colour."""
        classes, actions = fractions.shape

        def shade(row: int, column: int) -> QColor | None:
            action = column - 1  # the first column holds the names
            if not (row < classes and 0 <= action < actions and fractions[row, action] > 0):
                return None
            tone = "right" if action == row else "wrong"
            if action == classes:  # no answer
                tone = "faint"
            return blend(colour("surface"), colour(tone), 0.1 + 0.5 * fractions[row, action] ** 0.5)

        def swatch(row: int, column: int) -> QColor | None:
            return class_colour(row) if column == 0 and row < classes else None

        self._classes = classes
        self.show_grid(matrix, shade, swatch)
        self.ask_for_height(self._least_row_height)

    @property
    def _least_row_height(self) -> int:
        return self.fontMetrics().height() + (7 if self._classes < 10 else 2)

    def fit_cells(self) -> None:
        if not self._classes:
            return
        grid, advance = self.cells.grid, self.fontMetrics().horizontalAdvance
        room = self.width() - self.verticalScrollBar().sizeHint().width()
        widths = list(self.needed_widths)
        self._cells.lettered = self._classes if sum(widths) > room else 0
        if self._cells.lettered:
            widths[0] += advance("mm = ")
            # No figure is longer than its column's total, or than a whole class in percent.
            totals = [*grid.rows[-1][1 : self._classes + 1], grid.rows[0][-1], "mm"]
            widths[1 : self._classes + 1] = [max(map(advance, totals)) + 10] * self._classes
        self.spread_columns(widths, room)
        height = (self.height() - self.horizontalHeader().sizeHint().height()) // len(grid.rows)
        least = self._least_row_height
        self.verticalHeader().setDefaultSectionSize(max(min(height, _TALLEST_ROW), least))
        self.horizontalHeader().viewport().update()
