"""A small table that sorts by a click on its header, and whose rows can be picked."""

import re
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Signal

from fitbench.engine.core.grid import Grid
from fitbench.gui.widgets.grid import Decorate, GridView

_FIGURE = re.compile(r"-?[\d,]+(\.\d+)?(e[+-]?\d+)?(?=%?$)")


def _sort_key(text: str) -> tuple[float, str]:
    figure = _FIGURE.match(text)
    return float(figure[0].replace(",", "")) if figure else float("-inf"), text.casefold()


class SortedGrid(GridView):
    """Rows are numbered as in the grid given, whatever the order shown."""

    picked = Signal(int)
    toggled = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setSelectionBehavior(GridView.SelectionBehavior.SelectRows)
        self.setSelectionMode(GridView.SelectionMode.SingleSelection)
        self.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.cells.toggled.connect(lambda line: self.toggled.emit(self._order[line]))
        self._order: list[int] = []
        self._sorting: tuple[int, bool] | None = None  # the column, and whether descending
        self._given, self._is_placing = Grid("", [], []), False
        self.current: int | None = None
        self.swatch: Decorate = lambda row, column: None
        self.tick: Callable[[int], bool | None] = lambda row: None

    def show_rows(self, grid: Grid) -> None:
        """Show this table in the chosen order, with the same row picked."""
        self._given, self._order, header = grid, list(range(len(grid.rows))), list(grid.header)
        if self._sorting and self._sorting[0] < len(header):
            column, descending = self._sorting
            self._order.sort(key=lambda row: _sort_key(grid.rows[row][column]), reverse=descending)
            header[column] = f"{'↓' if descending else '↑'} {header[column]}"
        order, scrolled = self._order, self.verticalScrollBar().value()
        self.cells.tick = lambda line: self.tick(order[line])
        shown = replace(grid, header=header, rows=[grid.rows[row] for row in order])
        self.show_grid(shown, swatch=lambda line, column: self.swatch(order[line], column))
        self.pick(self.current)
        self.verticalScrollBar().setValue(scrolled)

    def pick(self, row: int | None) -> None:
        """Make this row the current one, without a signal."""
        self.current = row if row is not None and 0 <= row < len(self._order) else None
        self._is_placing = True
        line = -1 if self.current is None else self._order.index(self.current)
        self.setCurrentIndex(self.cells.index(line, 0))
        self._is_placing = False

    def currentChanged(
        self,
        current: QModelIndex | QPersistentModelIndex,
        previous: QModelIndex | QPersistentModelIndex,
    ) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._is_placing:
            self.current = self._order[current.row()]
            self.picked.emit(self.current)

    def _sort_by(self, column: int) -> None:
        """Figures start with the largest. A third click gives the first order back."""
        first = column, column >= self.cells.text_columns
        following = {first: (column, not first[1]), (column, not first[1]): None}
        self._sorting = following.get(self._sorting or (-1, False), first)
        self.show_rows(self._given)
        self.scrollToTop()
