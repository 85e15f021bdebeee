"""Many small pictures in a grid. They are painted directly, as a plot for each would be slow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QGraphicsScene,
    QGraphicsView,
    QGraphicsWidget,
    QStyleOptionGraphicsItem,
    QWidget,
)

from fitbench.gui.theme import colour
from fitbench.gui.widgets.basic import tooltip
from fitbench.gui.widgets.legend import Legend

LINE = 17  # the height of a line of text
_GAP = 6
Paint = Callable[[QPainter, QRectF], None]


@dataclass(frozen=True)
class Panel:
    """One picture: its tooltip, and what paints it into an area."""

    help: str
    paint: Paint


def write(
    painter: QPainter, area: QRectF, text: str, side: Qt.AlignmentFlag, tone: str = "muted"
) -> None:
    """One line of text, shortened to fit the area."""
    fitting = painter.fontMetrics().elidedText(
        text, Qt.TextElideMode.ElideMiddle, int(area.width())
    )
    painter.setPen(colour(tone))
    painter.drawText(area, side | Qt.AlignmentFlag.AlignVCenter, fitting)


class Panels(QGraphicsView):
    """Panels in rows, below a legend. They fill the view, and scroll if they need more room."""

    picked = Signal(int)  # the place of the panel that was clicked

    def __init__(self, name: str, least_width: int, least_height: int) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._scene, self._picture = QGraphicsScene(self), _Picture()
        self._scene.addItem(self._picture)
        self.setScene(self._scene)
        self.setMouseTracking(True)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._least_width, self._least_height = least_width, least_height
        self._panels: Sequence[Panel] = ()
        self._legend = Legend([], self.font())
        self._columns: int | None = None
        self.areas: list[QRectF] = []  # of the panels, in the scene

    def show_panels(
        self,
        panels: Sequence[Panel],
        legend: Sequence[tuple[str, QColor]],
        columns: int | None = None,
    ) -> None:
        """By default, as many to a row as there is room for."""
        self._panels, self._legend, self._columns = panels, Legend(legend, self.font()), columns
        self._lay_out()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._place_under(event)
        self._picture.setToolTip("" if place is None else tooltip(self._panels[place].help))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        place = self._place_under(event)
        if place is not None and event.button() == Qt.MouseButton.LeftButton:
            self.picked.emit(place)

    def _place_under(self, event: QMouseEvent) -> int | None:
        point = self.mapToScene(event.position().toPoint())
        return next((at for at, area in enumerate(self.areas) if area.contains(point)), None)

    def _lay_out(self) -> None:
        # The scroll bar's room is always left, so that its coming does not change the layout.
        room = self.maximumViewportSize()
        width = room.width() - self.verticalScrollBar().sizeHint().width()
        columns = self._columns or max(min(width // self._least_width, len(self._panels)), 1)
        rows = max(-(-len(self._panels) // columns), 1)
        self._legend.keep_within(room.height() / 5)
        top = self._legend.height(width) + _GAP
        across = width / columns
        down = min(max((room.height() - top - 1) / rows, self._least_height), across)
        self.areas = []
        for place in range(len(self._panels)):
            row, column = divmod(place, columns)
            self.areas.append(QRectF(column * across, top + row * down, across - _GAP, down - _GAP))
        self._picture.show_parts(
            [(self._legend.paint, QRectF(0, 0, width, top))]
            + [(each.paint, area) for each, area in zip(self._panels, self.areas, strict=True)],
            QRectF(0, 0, width, top + rows * down),
        )
        self.setSceneRect(self._picture.geometry())


class _Picture(QGraphicsWidget):
    _parts: Sequence[tuple[Paint, QRectF]] = ()

    def show_parts(self, parts: Sequence[tuple[Paint, QRectF]], whole: QRectF) -> None:
        """Paint each part into its area from now on."""
        self._parts = parts
        self.setGeometry(whole)
        self.update()

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        for paint, area in self._parts:
            paint(painter, area)
