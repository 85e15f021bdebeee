"""A themed plot with labelled axes and a legend. Importing this loads pyqtgraph."""

import html
from collections.abc import Iterable

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from fitbench.gui.theme import colour
from fitbench.gui.widgets.legend import Legend


class Plot(pg.PlotWidget):
    """Call `begin` before each drawing: it clears the plot and takes up the current theme."""

    def __init__(self, name: str) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName(name)
        self.setMinimumSize(200, 140)
        self.plotItem.layout.setContentsMargins(0, 0, 12, 0)
        self.plotItem.hideButtons()
        self._legend = _LegendStrip()
        self.plotItem.layout.addItem(self._legend, 4, 1)

    def begin(self, x_title: str, y_title: str, legend: Iterable[tuple[str, QColor]] = ()) -> None:
        self.clear()
        self.setBackground(colour("surface"))
        for side, title in (("bottom", x_title), ("left", y_title)):
            axis = self.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setTicks(None)
            axis.setPen(colour("outline"))
            axis.setTextPen(colour("muted"))
            axis.setLabel(html.escape(title), color=colour("muted").name())
        self._legend.show_entries(Legend(list(legend), self.font()))
        self.enableAutoRange()


class _LegendStrip(pg.GraphicsWidget):
    """Below the plot, so that it never covers data."""

    legend: Legend | None = None

    def show_entries(self, legend: Legend) -> None:
        self.legend = legend
        self.resizeEvent(None)
        self.update()

    def resizeEvent(self, event: object) -> None:
        height = self.legend.height(self.size().width()) if self.legend else 0
        self.setMinimumSize(QSizeF(0, height))
        self.setMaximumHeight(height)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, _: QWidget | None) -> None:
        if self.legend:
            self.legend.paint(painter, QRectF(self.rect()))
