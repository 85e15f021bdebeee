"""A threshold to drag, and what the selected run would score there."""

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from fitbench.engine.metrics.thresholds import STEPS, THRESHOLDS, Sweep
from fitbench.engine.reports.curves import rates, threshold_grid
from fitbench.gui.theme import colour
from fitbench.gui.views.curves.plots import UnitPlot
from fitbench.gui.widgets.basic import Card, column, label, link, row, tooltip
from fitbench.gui.widgets.editors import NumberBox
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.grid import GridView

HALF = STEPS // 2
_KEYS = {Qt.Key.Key_Left: -10, Qt.Key.Key_Right: 10, Qt.Key.Key_PageDown: -100}
_KEYS |= {Qt.Key.Key_PageUp: 100, Qt.Key.Key_Home: -STEPS, Qt.Key.Key_End: STEPS}
_HINT = "Drag the line, or press ← and →, to try another threshold."
_OPTIMISTIC = "Optimistic: picked on these rows, it will do less well on new ones."


class _ThresholdPlot(UnitPlot):
    nudged = Signal(int)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if steps := _KEYS.get(Qt.Key(event.key())):
            self.nudged.emit(steps)
        else:
            super().keyPressEvent(event)


class ThresholdCards(QWidget):
    moved = Signal(object, int)  # the sweep, and the step of its thresholds

    def __init__(self) -> None:
        super().__init__()
        self._sweep: Sweep | None = None
        self._step, self._has_costs = HALF, False
        self.plot, self.figures = _ThresholdPlot("Threshold plot"), GridView("At the threshold")
        self.plot.nudged.connect(lambda steps: self._move(self._step + steps))
        self.figures.verticalHeader().setDefaultSectionSize(23)
        self.line = pg.InfiniteLine(0.5, movable=True, bounds=(0, 1))
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.line.addMarker("<|>", size=9)
        self.line.sigDragged.connect(lambda line: self._move(round(line.value() * STEPS)))
        self.box = NumberBox(0, 1)
        self.box.setAccessibleName("Threshold")
        self.box.setToolTip(tooltip("A row gets this class if its share is at least this."))
        self.box.valueChanged.connect(lambda value: self._move(round(value * STEPS)))
        cheapest = link("Cheapest", self._go_to_cheapest, "Go to the threshold of least cost")
        reset = link("Reset", lambda: self._move(HALF), "Go back to 0.5")
        self._warning = label("", "muted", wrap=True)
        self._card = Card("Threshold", self.plot, *figure_tools(self.plot))
        controls = row((self.box, 1), cheapest, reset, gap=4)
        body = column(controls, (self.figures, 1), self._warning, gap=2)
        figures = Card("At the threshold", body, *self.figures.tools())
        figures.setFixedWidth(276)
        self.setLayout(row((self._card, 1), figures))

    def show_sweep(self, sweep: Sweep, title: str, has_costs: bool) -> None:
        step = self._step if sweep is self._sweep else HALF
        self._sweep, self._has_costs = sweep, has_costs
        self._card.title.setText(f"Threshold of {title}")
        sensitivity, specificity, *_ = rates(sweep).items()
        lines = [(*sensitivity, colour("text")), (*specificity, colour("faint"))]
        self.plot.start("Threshold on the share", "Rate", [(name, tone) for name, _, tone in lines])
        for _, values, tone in lines:
            self.plot.add_line((THRESHOLDS, values), tone)
        self.line.setPen(colour("accent"), width=3)
        self.line.setHoverPen(colour("accent"), width=5)
        self.plot.addItem(self.line)
        self._move(step)

    def _go_to_cheapest(self) -> None:
        if self._sweep:
            self._move(self._sweep.cheapest)

    def _move(self, step: int) -> None:
        if self._sweep is None:
            return
        self._step = step = min(max(step, 0), STEPS)
        self.line.setValue(THRESHOLDS[step])
        with QSignalBlocker(self.box):
            self.box.setValue(THRESHOLDS[step])
        picked = step != HALF
        self.figures.show_grid(threshold_grid(self._sweep, step, self._has_costs, picked))
        self._warning.setText(_OPTIMISTIC if picked else _HINT)
        self.moved.emit(self._sweep, step)
