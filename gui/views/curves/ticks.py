"""The table of runs, each with a tick that puts it in the plots."""

from weakref import WeakSet, ref

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from fitbench.engine.core.grid import Grid
from fitbench.engine.result import Result
from fitbench.gui.widgets.grid import GridView


class RunTicks(GridView):
    """Remembers which runs are unticked, and emits `changed` when the user ticks one."""

    changed = Signal()
    elastic = True

    def __init__(self) -> None:
        super().__init__("Runs to overlay")
        self._runs: list[ref[Result]] = []
        self._unticked: WeakSet[Result] = WeakSet()  # so that a new run starts ticked
        self.cells.tick = self.is_ticked
        self.cells.toggled.connect(self._toggle)

    def is_ticked(self, row: int) -> bool:
        """Whether the run in this row is to be drawn."""
        return self._runs[row]() not in self._unticked

    def show_runs(self, grid: Grid, runs: list[Result], colours: list[QColor]) -> None:
        """Show the grid, whose rows are these runs, each with its colour."""
        self._runs = [*map(ref, runs)]
        self.show_grid(grid, swatch=lambda row, column: None if column else colours[row])

    def _toggle(self, row: int) -> None:
        run = self._runs[row]()
        if run is not None:
            self._unticked ^= {run}
            self.changed.emit()
