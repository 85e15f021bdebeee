"""The selected run's own decisions, and a threshold to drag for what others would score."""

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt, Signal

from fitbench.engine.metrics.curves import thinned
from fitbench.engine.metrics.thresholds import THRESHOLDS, OperatingPoint, nearest_step
from fitbench.engine.reports.curves import Decisions, threshold_grid
from fitbench.gui.theme import colour
from fitbench.gui.views.curves.plots import CurvePlot
from fitbench.gui.views.curves.scale import Scale
from fitbench.gui.widgets.basic import Card, column, label, link, row, tooltip
from fitbench.gui.widgets.editors import NumberBox
from fitbench.gui.widgets.grid import GridView

_NO_THRESHOLD = -1e-9  # the box's least value, which it shows in words
_OWN = "Type another threshold, or drag it in the Threshold plot."
_OPTIMISTIC = "Optimistic: picked on these rows, it will do less well on new ones."
_ROW_HEIGHT = 23


class ThresholdCard(Card):
    """The figures at a threshold. `draw` puts the rates, and a line to drag, on the plot."""

    moved = Signal(object)  # the operating point shown
    wanted = Signal(float)  # a threshold for the recipe

    def __init__(self, plot: CurvePlot) -> None:
        figures, body = GridView("At the threshold"), column(gap=2)
        reset = link("Reset", lambda: self._show(None), "Go back to the run's own decisions")
        super().__init__("At the threshold", body, reset, *figures.tools())
        self.plot, self.figures = plot, figures
        self._decisions: Decisions | None = None
        self._step: int | None = None  # of the threshold being tried
        self._start = 0.5  # where the line stands for the run's own decisions
        self._scale, self._why_unusable = Scale(), ""
        figures.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        figures.setMinimumHeight(7 * _ROW_HEIGHT + 6)
        self.line = pg.InfiniteLine(0.5, movable=True, bounds=(0, 1))
        self.line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.line.addMarker("<|>", size=9)
        self.line.sigDragged.connect(lambda line: self._try_place(line.value()))
        plot.nudged.connect(lambda by: self._try_place(self.line.value() + by))
        self.box = NumberBox(_NO_THRESHOLD, 1)
        self.box.setSpecialValueText("Run's own")
        self.box.setAccessibleName("Threshold")
        self.box.setToolTip(tooltip("A row gets this class if its probability is at least this."))
        self.box.valueChanged.connect(self._try_typed)
        cheapest = link("Cheapest", self._try_cheapest, "Go to the threshold of least cost")
        self._use = link("Use this threshold", lambda: self.wanted.emit(self.box.value()))
        self._warning = label("", "muted", wrap=True)
        self._warning.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        body.addLayout(row((self.box, 1), cheapest, self._use, gap=2))
        body.addWidget(figures, 1)
        body.addWidget(self._warning)

    @property
    def point(self) -> OperatingPoint:
        """The figures on show."""
        assert self._decisions is not None
        return self._decisions.at(self._step)

    def show_decisions(self, decisions: Decisions, why_unusable: str = "") -> None:
        """Start at the run's own, unless a threshold is being tried for this very run and class."""
        step = self._step if decisions is self._decisions else None
        self._decisions, self._why_unusable = decisions, why_unusable
        if decisions.own_threshold is None:
            self._start = THRESHOLDS[decisions.sweep.most_like(decisions.own)]
        else:
            self._start = decisions.own_threshold
        self._scale = Scale.showing(decisions.frequency, self._start)
        self._show(step)

    def draw(self) -> None:
        """Replace what the plot shows by the sensitivity and specificity at each threshold."""
        assert self._decisions is not None
        sweep = self._decisions.sweep
        legend = [("Sensitivity", colour("text")), ("Specificity", colour("faint"))]
        axis = "Probability threshold" + (" (log-odds scale)" if self._scale.ends else "")
        self.plot.start(axis, "Rate", legend)
        self.plot.getAxis("bottom").setTicks([self._scale.ticks()])
        places = self._scale.place(THRESHOLDS)
        self.plot.add_line(thinned(places, sweep.sensitivity), colour("text"), 2)
        self.plot.add_line(thinned(places, sweep.specificity), colour("faint"), 2)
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
        self._warning.setText(_OWN if step is None else _OPTIMISTIC)
        why_not = self._why_unusable or ("Try another threshold first." if step is None else "")
        self._use.setEnabled(not why_not)
        self._use.setToolTip(tooltip(why_not or "Put it in the recipe, and run that"))
        self.moved.emit(self.point)
