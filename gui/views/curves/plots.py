"""The ROC, precision-recall and calibration plots."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from fitbench.engine.metrics.thresholds import Sweep
from fitbench.engine.reports.curves import Curves
from fitbench.gui.theme import colour
from fitbench.gui.widgets.basic import Card, row
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.plot import Plot


@dataclass(frozen=True)
class Trace:
    title: str
    colour: QColor
    curves: Curves
    selected: bool


class UnitPlot(Plot):
    """Both axes run from 0 to 1."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setMouseEnabled(False, False)

    def start(self, x_title: str, y_title: str, legend: list[tuple[str, QColor]]) -> None:
        self.begin(x_title, y_title, legend)
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.03)
        for side in ("bottom", "left"):
            self.getAxis(side).setTicks([[(step / 5, f"{step / 5:g}") for step in range(6)]])

    def add_remark(self, text: str) -> None:
        remark = pg.TextItem(text, colour("muted"), anchor=(0.5, 0.5))
        remark.setPos(0.5, 0.7)
        self.addItem(remark)


class CurvePlots(QWidget):
    def __init__(self) -> None:
        super().__init__()
        plots = [UnitPlot(name) for name in ("ROC", "Precision-recall", "Calibration")]
        self.roc, self.precision, self.calibration = plots
        self._marks = [pg.ScatterPlotItem(size=11, antialias=True) for _ in range(2)]
        cards = (Card(plot.accessibleName(), plot, *figure_tools(plot)) for plot in plots)
        self.setLayout(row(*((card, 1) for card in cards)))

    def draw(self, traces: list[Trace], name: str) -> None:
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 100)
        legend = [(trace.title, trace.colour) for trace in traces]
        self.roc.start(f"False positive rate of {name}", "True positive rate", legend)
        self.precision.start(f"Recall of {name}", "Precision", legend)
        self.calibration.start(f"Predicted share of {name}", "Observed share", legend)
        for plot in (self.roc, self.calibration):
            plot.add_line((np.arange(2.0), np.arange(2.0)), colour("faint"), 1, dashed=True)
        for trace in sorted(traces, key=lambda trace: trace.selected):
            self._add(trace)
            if trace.selected:
                self._add_marks(trace.colour)
        for plot, lines, remark in (
            (self.roc, [each.curves.roc for each in traces], "both this class and another"),
            (self.precision, [each.curves.precision_recall for each in traces], "this class"),
        ):
            if not any(len(x) for x, _ in lines):
                plot.add_remark(f"Needs tested rows of\n{remark}" if traces else "Tick a run below")

    def mark(self, sweep: Sweep, step: int) -> None:
        """Show where the selected run stands at a threshold."""
        recall = sweep.sensitivity[step]
        points = (
            (1 - sweep.specificity[step], recall),
            (recall, sweep.positive_predictive_value[step]),
        )
        for mark, point in zip(self._marks, points, strict=True):
            mark.setData(pos=[] if np.isnan(point).any() else [point])

    def _add(self, trace: Trace) -> None:
        width = 2.5 if trace.selected else 1.3
        self.roc.add_line(trace.curves.roc, trace.colour, width)
        self.precision.add_line(trace.curves.precision_recall, trace.colour, width)
        promised, found, weights = trace.curves.calibration
        self.calibration.add_line((promised, found), trace.colour, width)
        sizes = np.round(4 + 11 * np.sqrt(weights))
        self.calibration.addItem(
            pg.ScatterPlotItem(promised, found, size=sizes, pen=None, brush=trace.colour)
        )

    def _add_marks(self, tone: QColor) -> None:
        for plot, mark in zip((self.roc, self.precision), self._marks, strict=True):
            mark.setBrush(tone)
            mark.setPen(colour("text"), width=1.5)
            plot.addItem(mark)
