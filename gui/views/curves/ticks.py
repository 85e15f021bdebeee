"""The table of runs, each with a tick that puts it in the plots."""

from typing import Any
from weakref import WeakSet, ref

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView

from fitbench.engine.reports.grid import Grid
from fitbench.engine.result import Result
from fitbench.gui.widgets.grid import GridModel, GridView, Index, Role


class _TickModel(GridModel):
    def __init__(self) -> None:
        super().__init__()
        self.runs: list[ref[Result]] = []
        self.unticked: WeakSet[Result] = WeakSet()  # so that a new run starts ticked

    def is_ticked(self, row: int) -> bool:
        return self.runs[row]() not in self.unticked

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == 0 else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Checked if self.is_ticked(index.row()) else Qt.CheckState.Unchecked
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if run := self.runs[index.row()]():
            self.unticked ^= {run}
            self.dataChanged.emit(index, index)
        return True


class RunTicks(GridView):
    changed = Signal()
    widest_stretch = 0  # the names get all the spare room

    def __init__(self) -> None:
        self._model = _TickModel()
        super().__init__("Runs to overlay", self._model)
        self._model.dataChanged.connect(self.changed)

    def is_ticked(self, row: int) -> bool:
        return self._model.is_ticked(row)

    def show_runs(self, grid: Grid, runs: list[Result], colours: list[QColor]) -> None:
        self._model.runs = [*map(ref, runs)]
        self.show_grid(grid, swatch=lambda row, column: None if column else colours[row])
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
