"""The selected run's own decisions, and a threshold to drag for what others would score."""

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from fitbench.engine.metrics.curves import thinned
from fitbench.engine.metrics.thresholds import THRESHOLDS, nearest_step
from fitbench.engine.reports.curves import Decisions, threshold_grid
from fitbench.gui.theme import colour
from fitbench.gui.views.curves.plots import UnitPlot
from fitbench.gui.views.curves.scale import Scale
from fitbench.gui.widgets.basic import Card, column, label, link, row, tooltip
from fitbench.gui.widgets.editors import NumberBox
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.grid import GridView

_NUDGES = {  # in widths of the plot
    Qt.Key.Key_Left: -0.01,
    Qt.Key.Key_Right: 0.01,
    Qt.Key.Key_PageDown: -0.1,
    Qt.Key.Key_PageUp: 0.1,
    Qt.Key.Key_Home: -1.0,
    Qt.Key.Key_End: 1.0,
}
_NO_THRESHOLD = -1e-9  # the box's least value, which it shows in words
_HINT = "Drag the line, or press ← and →, to try another threshold."
_NEAREST = "The dashed line is the nearest threshold. Drag it to try another."
_OPTIMISTIC = "Optimistic: picked on these rows, it will do less well on new ones."


class _ThresholdPlot(UnitPlot):
    nudged = Signal(float)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _NUDGES:
            self.nudged.emit(_NUDGES[key])
        else:
            super().keyPressEvent(event)


class ThresholdCards(QWidget):
    """The plot with the line to drag, and the table of figures beside it."""

    moved = Signal(object)  # the operating point shown

    def __init__(self) -> None:
        super().__init__()
        self._decisions: Decisions | None = None
        self._step: int | None = None  # of the threshold being tried
        self._start = 0.5  # where the line stands for the run's own decisions
        self._scale = Scale()
        self.plot = _ThresholdPlot("Threshold plot")
        self.figures = GridView("At the threshold")
        self.figures.verticalHeader().setDefaultSectionSize(23)
        self.line = pg.InfiniteLine(0.5, movable=True, bounds=(0, 1))
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.line.addMarker("<|>", size=9)
        self.line.sigDragged.connect(lambda line: self._try_place(line.value()))
        self.plot.nudged.connect(lambda by: self._try_place(self.line.value() + by))
        self.box = NumberBox(_NO_THRESHOLD, 1)
        self.box.setSpecialValueText("Run's own")
        self.box.setAccessibleName("Threshold")
        self.box.setToolTip(tooltip("A row gets this class if its probability is at least this."))
        self.box.valueChanged.connect(self._try_typed)
        cheapest = link("Cheapest", self._try_cheapest, "Go to the threshold of least cost")
        reset = link("Reset", lambda: self._show(None), "Go back to the run's own decisions")
        self._warning = label("", "muted", wrap=True)
        self._card = Card("Threshold", self.plot, *figure_tools(self.plot))
        controls = row((self.box, 1), cheapest, reset, gap=4)
        body = column(controls, (self.figures, 1), self._warning, gap=2)
        figures = Card("At the threshold", body, *self.figures.tools())
        figures.setFixedWidth(276)
        self.setLayout(row((self._card, 1), figures))

    def show_decisions(self, decisions: Decisions, title: str) -> None:
        """Start at the run's own, unless a threshold is being tried for this very run and class."""
        step = self._step if decisions is self._decisions else None
        self._decisions = decisions
        if decisions.own_threshold is None:
            self._start = THRESHOLDS[decisions.sweep.most_like(decisions.own)]
        else:
            self._start = decisions.own_threshold
        self._scale = Scale.showing(decisions.frequency, self._start)
        self._card.title.setText(f"Threshold of {title}")
        self._draw(decisions)
        self._show(step)

    def _draw(self, decisions: Decisions) -> None:
        legend = [("Sensitivity", colour("text")), ("Specificity", colour("faint"))]
        axis = "Probability threshold" + (" (log-odds scale)" if self._scale.ends else "")
        self.plot.start(axis, "Rate", legend)
        self.plot.getAxis("bottom").setTicks([self._scale.ticks()])
        places = self._scale.place(THRESHOLDS)
        self.plot.add_line(thinned(places, decisions.sweep.sensitivity), colour("text"))
        self.plot.add_line(thinned(places, decisions.sweep.specificity), colour("faint"))
        self.line.setHoverPen(colour("accent"), width=5)
        self.plot.addItem(self.line)

    def _try_place(self, place: float) -> None:
        self._show(nearest_step(self._scale.probability(place)))

    def _try_typed(self, threshold: float) -> None:
        self._show(None if threshold < 0 else nearest_step(threshold))

    def _try_cheapest(self) -> None:
        if self._decisions:
            self._show(self._decisions.sweep.cheapest)

    def _show(self, step: int | None) -> None:
        """Show one of `THRESHOLDS`, or the run's own decisions for None."""
        if self._decisions is None:
            return
        self._step = step
        threshold = self._start if step is None else THRESHOLDS[step]
        has_threshold = step is not None or self._decisions.own_threshold is not None
        style = Qt.PenStyle.SolidLine if has_threshold else Qt.PenStyle.DashLine
        self.line.setPen(colour("accent"), width=3, style=style)
        self.line.setValue(float(self._scale.place(threshold)))
        with QSignalBlocker(self.box):
            rounded = THRESHOLDS[nearest_step(threshold)]
            self.box.setValue(rounded if has_threshold else _NO_THRESHOLD)
        self.figures.show_grid(threshold_grid(self._decisions, step))
        if step is None:
            self._warning.setText(_HINT if has_threshold else _NEAREST)
        else:
            self._warning.setText(_OPTIMISTIC)
        self.moved.emit(self._decisions.at(step))
