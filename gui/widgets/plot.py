"""A themed plot with labelled axes and a legend. Importing this loads pyqtgraph."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from fitbench.engine.core.arrays import Floats
from fitbench.gui.theme import colour
from fitbench.gui.widgets.legend import Legend
from fitbench.gui.widgets.name_axis import NameAxis

SIDES = "bottom", "left"
_LEGEND_PART = 0.25  # of a plot's height, at most


class Plot(pg.PlotWidget):
    """Call `begin` before each drawing: it clears the plot and takes up the current theme."""

    def __init__(self, name: str) -> None:
        super().__init__(enableMenu=False, axisItems={side: NameAxis(side) for side in SIDES})
        self.setAccessibleName(name)
        self.setMinimumSize(200, 140)
        self.plotItem.layout.setContentsMargins(0, 6, 12, 0)
        self.plotItem.hideButtons()
        self._legend = _LegendStrip()
        self.plotItem.layout.addItem(self._legend, 4, 0, 1, 2)
        self.plotItem.geometryChanged.connect(self._legend.fit)

    def begin(self, x_title: str, y_title: str, legend: Iterable[tuple[str, QColor]] = ()) -> None:
        """Clear the plot, and give it these axis titles and this legend."""
        self.clear()
        self.setBackground(colour("surface"))
        for side, title in (("bottom", x_title), ("left", y_title)):
            axis = self.getAxis(side)
            axis.show_names(())
            axis.setPen(colour("outline"))
            axis.setTextPen(colour("muted"))
            room = max((self.width() if side == "bottom" else self.height()) - 70, 200)
            title = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideMiddle, room)
            axis.setLabel(html.escape(title), siPrefixEnableRanges=(), color=colour("muted").name())
        self._legend.show_entries(Legend(list(legend), self.font()))
        self.enableAutoRange()

    def clicks(self, action: Callable[[float, float], object]) -> None:
        """Call `action` with the data's coordinates after each left click within the axes."""

        def clicked(event: Any) -> None:
            at = self.at(event.scenePos())
            if event.button() == Qt.MouseButton.LeftButton and at:
                action(*at)

        self.scene().sigMouseClicked.connect(clicked)

    def at(self, position: QPointF) -> tuple[float, float] | None:
        """The data's coordinates at a place in the scene; None outside the axes."""
        box = self.getViewBox()
        point = box.mapSceneToView(position)
        return (point.x(), point.y()) if box.sceneBoundingRect().contains(position) else None

    def nearest(self, points: Floats, x: float, y: float, pixels: float) -> int | None:
        """The closest of the points, if it is this close on the screen."""
        gaps = np.hypot(*((points - (x, y)) / self.getViewBox().viewPixelSize()).T)
        return int(np.nanargmin(gaps)) if (gaps <= pixels).any() else None

    def add_line(
        self, line: tuple[Any, Any], tone: QColor, width: float = 1.5, dashed: bool = False
    ) -> None:
        """Draw a line through these x and y values, with a gap at each missing one."""
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        pen = pg.mkPen(tone, width=width, style=style)
        curve = pg.PlotCurveItem(*map(np.asarray, line), pen=pen, antialias=True, connect="finite")
        # One wide path through many points takes Qt far longer than its pieces do.
        curve.setSegmentedLineMode("off" if dashed else "on")
        self.addItem(curve)

    def add_dots(
        self,
        points: Floats,
        fill: QColor | None,
        size: float = 7,
        edge: QColor | None = None,
        symbol: str = "o",
    ) -> Any:
        """Draw a dot at each point. The size is in pixels."""
        pen = pg.mkPen(edge, width=1.4) if edge else None
        dots = pg.ScatterPlotItem(
            *points.T, size=size, pen=pen, brush=pg.mkBrush(fill), symbol=symbol
        )
        self.addItem(dots)
        return dots

    def name_ticks(self, side: str, names: Sequence[str]) -> None:
        """For a nominal axis, whose names stand at 0, 1, 2 and so on."""
        self.getAxis(side).show_names(names)

    def date_ticks(self, are_dates: Sequence[bool], points: Floats) -> None:
        """Show dates along the bottom axis, the left one or both, over the points' range."""
        for side, is_date, values in zip(SIDES, are_dates, points.T, strict=True):
            if is_date and not np.isnan(values).all():
                self._date_axis(side, np.nanmin(values), np.nanmax(values))

    def _date_axis(self, side: str, first: float, last: float) -> None:
        unit = "D" if last - first > 4 * 86_400_000 else "m"
        places = np.linspace(first, last, 9)[1::2]
        texts = np.datetime_as_string(places.astype("datetime64[ms]").astype(f"datetime64[{unit}]"))
        self.getAxis(side).setTicks([list(zip(places, texts.tolist(), strict=True))])


class _LegendStrip(pg.GraphicsWidget):
    """Below the plot, so that it never covers data."""

    legend: Legend | None = None

    def show_entries(self, legend: Legend) -> None:
        """Show this legend, and take the height that it needs."""
        self.legend = legend
        self.fit()
        self.update()

    def resizeEvent(self, event: object) -> None:
        self.fit()

    def fit(self) -> None:
        """Take the height that the legend needs, if the plot can spare it."""
        height = 0.0
        if self.legend:
            self.legend.keep_within(_LEGEND_PART * self.parentItem().size().height())
            height = self.legend.height(self.size().width())
        self.setMinimumSize(QSizeF(0, height))
        self.setMaximumHeight(height)

    def paint(self, painter: QPainter, option: QStyleOptionGraphicsItem, _: QWidget | None) -> None:
        if self.legend:
            self.legend.paint(painter, QRectF(self.rect()))
