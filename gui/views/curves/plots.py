"""The ROC, precision-recall and calibration plots."""

from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from fitbench.engine.metrics.thresholds import OperatingPoint
from fitbench.engine.reports.curves import Curves
from fitbench.gui.theme import colour
from fitbench.gui.widgets.basic import Card, row
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.plot import Plot


@dataclass(frozen=True)
class Trace:
    """One run's curves, and how they are drawn."""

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
        """Clear the plot, and label it for a new drawing."""
        self.begin(x_title, y_title, legend)
        self.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.03)
        for side in ("bottom", "left"):
            self.getAxis(side).setTicks([[(step / 5, f"{step / 5:g}") for step in range(6)]])

    def add_remark(self, text: str) -> None:
        """Write across the plot, to say why it is empty."""
        remark = pg.TextItem(text, colour("muted"), anchor=(0.5, 0.5))
        remark.setPos(0.45, 0.88)  # clear of the diagonal
        self.addItem(remark)


class CurvePlots(QWidget):
    """The three plots side by side, with a dot for the selected run's operating point."""

    def __init__(self) -> None:
        super().__init__()
        plots = [UnitPlot(name) for name in ("ROC", "Precision-recall", "Calibration")]
        self.roc, self.precision, self.calibration = plots
        self._marks = [pg.ScatterPlotItem(size=11, antialias=True) for _ in range(2)]
        cards = (Card(plot.accessibleName(), plot, *figure_tools(plot)) for plot in plots)
        self.setLayout(row(*((card, 1) for card in cards)))

    def draw(self, traces: list[Trace], name: str) -> None:
        """Overlay these runs' curves for the class of this name."""
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, 100)
        legend = [(trace.title, trace.colour) for trace in traces]
        self.roc.start(f"False positive rate of {name}", "True positive rate", legend)
        self.precision.start(f"Recall of {name}", "Precision", legend)
        self.calibration.start(f"Probability of {name}", "Observed frequency", legend)
        for plot in (self.roc, self.calibration):
            plot.add_line((np.arange(2.0), np.arange(2.0)), colour("faint"), 1, dashed=True)
        for trace in sorted(traces, key=lambda trace: trace.selected):
            self._add(trace)
            if trace.selected and not trace.curves.withheld:
                self._add_marks(trace.colour)
        if not any(len(trace.curves.roc[0]) for trace in traces):
            self.roc.add_remark(_why_empty(traces, "both this class and another"))
        if not any(len(trace.curves.precision_recall[0]) for trace in traces):
            self.precision.add_remark(_why_empty(traces, "this class"))

    def mark(self, point: OperatingPoint) -> None:
        """Show where the selected run stands, by its own decisions or at a threshold."""
        on_roc = point.false_positive_rate, point.sensitivity
        on_precision_recall = point.sensitivity, point.positive_predictive_value
        for mark, place in zip(self._marks, (on_roc, on_precision_recall), strict=True):
            mark.setData(pos=[] if np.isnan(place).any() else [place])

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


def _why_empty(traces: list[Trace], needed: str) -> str:
    if not traces:
        return "Tick a run below"
    if all(trace.curves.withheld for trace in traces):
        return "Withheld: biased by\nleaving one out"
    return f"Needs tested rows of\n{needed}"
