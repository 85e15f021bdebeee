"""Drawing a graphics scene as a figure for paper: titled, on white, at a size of its own."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QBrush,
    QFont,
    QFontMetricsF,
    QImage,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPainterPath,
    QPdfWriter,
    QPen,
    QPicture,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractGraphicsShapeItem, QGraphicsPathItem, QGraphicsView

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.saving import atomic
from fitbench.gui.theme import colour, in_theme, light_colours

MM_PER_INCH = 25.4
UNITS_PER_INCH = 120  # a unit is a pixel of the screen, so that 13-pixel text prints at 8 points
LONGEST_SIDE = 5000  # in mm, which is about the most that a PDF's page may have
_MARGIN = 14  # in units
_MOST_PIXELS, _MOST_ACROSS = 120_000_000, 32_000
_TITLE_FLAGS = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap


@dataclass(frozen=True)
class Printout:
    """A plot or picture, and how it is to be printed. Lengths are in millimetres.

    A plot is laid out anew for the size. Any other picture keeps its shape, and ignores `height`.
    """

    view: QGraphicsView
    title: str
    width: float = 140
    height: float = 115
    dots_per_inch: int = 300

    @classmethod
    def of(cls, view: QGraphicsView, title: str) -> "Printout":
        """At the usual size; or, for a picture, wide enough for its text to be read."""
        if isinstance(view, pg.PlotWidget):
            return cls(view, title)
        natural = (view.sceneRect().width() + 2 * _MARGIN) / UNITS_PER_INCH * MM_PER_INCH
        return cls(view, title, min(round(natural), LONGEST_SIDE))

    @property
    def keeps_shape(self) -> bool:
        """Whether the height follows from the width."""
        return not isinstance(self.view, pg.PlotWidget)

    @property
    def inches(self) -> QSizeF:
        """The size on paper."""
        return self._page().size() / UNITS_PER_INCH

    def image(self) -> QImage:
        """As pixels, which record their resolution."""
        size = (self.inches * self.dots_per_inch).toSize()
        across = max(size.width(), size.height())
        if size.width() * size.height() > _MOST_PIXELS or across > _MOST_ACROSS:
            raise InputError(
                f"An image of {size.width():,} × {size.height():,} pixels is too large. "
                "Lower the width or the resolution, or save it as SVG or PDF."
            )
        image = QImage(size, QImage.Format.Format_RGB32)
        self._paint(image, self.dots_per_inch / UNITS_PER_INCH)
        per_metre = round(self.dots_per_inch / MM_PER_INCH * 1000)
        image.setDotsPerMeterX(per_metre)  # only now, as it would enlarge text that is in points
        image.setDotsPerMeterY(per_metre)
        return image

    def save(self, path: Path) -> None:
        """Save it in the format that the path ends with."""
        resolution = QPicture().logicalDpiX()  # axes are recorded at this, and stretch at another
        scale = resolution / UNITS_PER_INCH
        size = self.inches * resolution
        with atomic(path) as draft:
            match path.suffix.lower():
                case ".svg":
                    svg = QSvgGenerator()
                    svg.setFileName(str(draft))
                    svg.setTitle(self.title)
                    svg.setResolution(resolution)
                    svg.setSize(size.toSize())
                    svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
                    self._paint(svg, scale)
                case ".pdf":
                    pdf = QPdfWriter(str(draft))
                    pdf.setResolution(resolution)
                    exact = QPageSize.SizeMatchPolicy.ExactMatch
                    pdf.setPageSize(QPageSize(self.inches, QPageSize.Unit.Inch, "", exact))
                    pdf.setPageMargins(QMarginsF())
                    self._paint(pdf, scale)
                case _ if not self.image().save(str(draft)):
                    raise InputError(f"Cannot write {path}. End its name in .png, .svg or .pdf.")

    def _title_font(self) -> QFont:
        font = QFont(self.view.font())
        font.setPixelSize(15)
        font.setBold(True)
        return font

    def _title_area(self) -> QRectF:
        width = self.width / MM_PER_INCH * UNITS_PER_INCH - 2 * _MARGIN
        area = QRectF(_MARGIN, _MARGIN, width, 0)
        if self.title:
            needed = QFontMetricsF(self._title_font()).boundingRect(area, _TITLE_FLAGS, self.title)
            area.setHeight(needed.height() + 6)
        return area

    def _picture_area(self) -> QRectF:
        title, scene = self._title_area(), self.view.sceneRect()
        height = self.height / MM_PER_INCH * UNITS_PER_INCH - title.bottom() - _MARGIN
        if self.keeps_shape:
            height = title.width() * scene.height() / max(scene.width(), 1)
        return QRectF(_MARGIN, title.bottom(), title.width(), max(height, 1))

    def _page(self) -> QRectF:
        area = self._picture_area()
        return QRectF(0, 0, area.right() + _MARGIN, area.bottom() + _MARGIN)

    def _paint(self, device: QPaintDevice, scale: float) -> None:
        """`scale` is the device's pixels to a unit."""
        area = self._picture_area()
        with ExitStack() as afterwards:
            afterwards.enter_context(light_colours())
            painter = afterwards.enter_context(QPainter(device))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(0, 0, device.width() + 1, device.height() + 1, colour("surface"))
            painter.scale(scale, scale)
            painter.setFont(self.view.font())
            source = self.view.sceneRect()
            if not self.keeps_shape:
                source = afterwards.enter_context(_laid_out(self.view, area.size()))
                for item in self.view.scene().items():
                    _restyle(item, painter, scale, afterwards)
                if isinstance(device, QSvgGenerator):
                    afterwards.callback(self.view.scene().removeItem, _add_mask(self.view))
            self.view.scene().render(painter, area, source)
            painter.setFont(self._title_font())
            painter.setPen(colour("text"))
            painter.drawText(self._title_area(), _TITLE_FLAGS, self.title)


@contextmanager
def _laid_out(plot: Any, size: QSizeF) -> Iterator[QRectF]:
    """Give a plot's axes and legend another size for a while. Yields their place in the scene."""
    item, box = plot.plotItem, plot.getViewBox()
    old, ranges = item.geometry(), box.getState()
    new = QRectF(old.topLeft(), size)
    scrap = QImage(1, 1, QImage.Format.Format_RGB32)
    try:
        for _ in range(2):  # the legend's height and the axes' widths settle as they are painted
            item.setGeometry(new)
            item.layout.activate()
            with QPainter(scrap) as painter:
                plot.scene().prepareForPaint()
                plot.scene().render(painter, new, new)
        item.layout.activate()
        plot.scene().prepareForPaint()
        yield new
    finally:
        item.setGeometry(old)
        item.layout.activate()
        box.setState(ranges)


def _add_mask(plot: Any) -> QGraphicsPathItem:
    """Cover what strays beyond a plot's axes, since Qt's SVG files do not clip reliably."""
    box, outside = plot.getViewBox(), QPainterPath()
    outside.addRect(QRectF(plot.plotItem.rect()) + QMarginsF(500, 500, 500, 500))
    outside.addRect(box.geometry())
    mask = QGraphicsPathItem(outside, plot.plotItem)
    mask.setPen(Qt.PenStyle.NoPen)
    mask.setBrush(colour("surface"))
    mask.setZValue(box.zValue() + 1)
    return mask


def _restyle(item: Any, painter: QPainter, scale: float, afterwards: ExitStack) -> None:
    """Give a plot's item the current colours, and lines as thick as the resolution needs."""

    def change(old: Any, put: Callable[[Any], object]) -> None:
        if isinstance(old, QPen | QBrush):
            new = type(old)(old)
            new.setColor(in_theme(old.color()))
            if isinstance(new, QPen) and new.isCosmetic():
                new.setWidthF((new.widthF() or 1) * scale)
            put(new)
            afterwards.callback(put, old)

    if isinstance(item, pg.AxisItem):
        afterwards.callback(item.setTextPen, item.textPen())  # last, as it colours the title too
        text_pen = item.textPen()
        change(item.pen(), item.setPen)
        change(text_pen, item.setTextPen)
    elif isinstance(item, pg.PlotCurveItem | pg.ScatterPlotItem):
        change(item.opts["pen"], item.setPen)
        change(item.opts["brush"], item.setBrush)
    elif isinstance(item, pg.BarGraphItem):
        change(pg.mkPen(item.opts["pen"]), lambda pen: item.setOpts(pen=pen))
        change(pg.mkBrush(item.opts["brush"]), lambda brush: item.setOpts(brush=brush))
    elif isinstance(item, pg.InfiniteLine):
        change(item.pen, item.setPen)
    elif isinstance(item, pg.TextItem):
        afterwards.callback(item.setColor, item.color)
        item.setColor(in_theme(item.color))
    elif isinstance(item, QAbstractGraphicsShapeItem):
        change(item.pen(), item.setPen)
    if hasattr(item, "setExportMode"):  # or it draws from cached pixels
        item.setExportMode(True, {"antialias": True, "painter": painter, "resolutionScale": scale})
        afterwards.callback(item.setExportMode, False)
