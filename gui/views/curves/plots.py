"""The plots that curves are drawn on."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent

from fitbench.engine.core.chart import Chart
from fitbench.gui.theme import colour
from fitbench.gui.widgets.chart import draw_chart
from fitbench.gui.widgets.plot import Plot

_NUDGES = {  # in widths of the plot
    Qt.Key.Key_Left: -0.01,
    Qt.Key.Key_Right: 0.01,
    Qt.Key.Key_PageDown: -0.1,
    Qt.Key.Key_PageUp: 0.1,
    Qt.Key.Key_Home: -1.0,
    Qt.Key.Key_End: 1.0,
}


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
        remark.setPos(0.5, 0.6)
        self.addItem(remark)


class CurvePlot(UnitPlot):
    """Shows one chart at a time. Arrow keys emit `nudged`, which moves the threshold."""

    nudged = Signal(float)

    def __init__(self) -> None:
        super().__init__("Curve")
        self._mark = pg.ScatterPlotItem(size=11, antialias=True)

    def show_chart(self, chart: Chart) -> None:
        """Draw a chart that has series, on axes that take in 0."""
        draw_chart(self, chart)
        x = np.concatenate([[0], *(series.x for series in chart.series)])
        y = np.concatenate([[0], *(series.y for series in chart.series)])
        self.setRange(xRange=(x.min(), x.max()), yRange=(y.min(), y.max()), padding=0.03)

    def add_mark(self, tone: QColor) -> None:
        """Add the dot that `move_mark` places."""
        self._mark.setBrush(tone)
        self._mark.setPen(colour("text"), width=1.5)
        self.addItem(self._mark)

    def move_mark(self, x: float, y: float) -> None:
        """Place the dot, or hide it if the place is undefined."""
        self._mark.setData(pos=[] if np.isnan([x, y]).any() else [(x, y)])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _NUDGES:
            self.nudged.emit(_NUDGES[key])
        else:
            super().keyPressEvent(event)
