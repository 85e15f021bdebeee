"""Colour keys that flow over a few lines."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from fitbench.gui.theme import class_colour, colour

_MOST_ENTRIES, _LINE, _WIDEST_NAME = 30, 18, 220


def class_legend(labels: Sequence[str]) -> list[tuple[str, QColor]]:
    """Each class's name with its colour."""
    return [(name, class_colour(index)) for index, name in enumerate(labels)]


class Legend:
    """Coloured keys with their names, wrapped into lines."""

    def __init__(self, entries: Sequence[tuple[str, QColor]], font: QFont) -> None:
        if (rest := len(entries) - _MOST_ENTRIES) > 0:
            entries = [*entries[:_MOST_ENTRIES], (f"and {rest} more", QColor("transparent"))]
        self._font, self._metrics = font, QFontMetricsF(font)
        self._entries = [
            (self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME), key)
            for name, key in entries
        ]

    def height(self, width: float) -> float:
        """The room that it needs at this width."""
        return max((place.bottom() for place in self._places(width)), default=0)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        """Draw it within the area."""
        painter.setFont(self._font)
        painter.setPen(colour("muted"))
        for (name, key), place in zip(self._entries, self._places(area.width()), strict=True):
            place.translate(area.topLeft())
            painter.fillRect(QRectF(place.left(), place.center().y() - 5, 10, 10), key)
            painter.drawText(
                place.adjusted(15 if key.alpha() else 0, 0, 0, 0),
                Qt.AlignmentFlag.AlignVCenter,
                name,
            )

    def _places(self, width: float) -> Iterator[QRectF]:
        x = y = 0.0
        for name, _ in self._entries:
            needed = self._metrics.horizontalAdvance(name) + 28
            if x and x + needed - 12 > width:
                x, y = 0, y + _LINE
            yield QRectF(x, y, needed, _LINE)
            x += needed
