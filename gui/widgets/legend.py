"""Colour keys that flow over a few lines."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from fitbench.gui.theme import class_colour, colour, in_theme

_MOST_ENTRIES, _MOST_LINES, _LINE = 30, 8, 18
_WIDEST_NAME, _WIDEST_OF_FEW = 220, 480  # a few names have room for their figures


def class_legend(labels: Sequence[str]) -> list[tuple[str, QColor]]:
    """Each class's name with its colour."""
    return [(name, class_colour(index)) for index, name in enumerate(labels)]


class Legend:
    """Coloured keys with their names, wrapped into lines."""

    def __init__(self, entries: Sequence[tuple[str, QColor]], font: QFont) -> None:
        self._font, self._metrics = font, QFontMetricsF(font)
        self._entries, self._count = entries[:_MOST_ENTRIES], len(entries)

    def height(self, width: float) -> float:
        """The room that it needs at this width."""
        return max((place.bottom() for *_, place in self._laid_out(width)), default=0)

    def paint(self, painter: QPainter, area: QRectF) -> None:
        """Draw it within the area."""
        painter.setFont(self._font)
        painter.setPen(colour("muted"))
        for name, key, place in self._laid_out(area.width()):
            place.translate(area.topLeft())
            painter.fillRect(QRectF(place.left(), place.center().y() - 5, 10, 10), in_theme(key))
            painter.drawText(
                place.adjusted(15 if key.alpha() else 0, 0, 0, 0),
                Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip,
                name,
            )

    def _laid_out(self, width: float) -> Iterator[tuple[str, QColor, QRectF]]:
        """Each entry's text, key and place, and then a count of those that found no room."""
        widest = min(_WIDEST_OF_FEW if self._count <= _MOST_LINES else _WIDEST_NAME, width - 16)
        x = y = 0.0
        shown = 0
        for name, key in self._entries:
            text = self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, widest)
            needed = self._metrics.horizontalAdvance(text) + 28
            if x and x + needed - 12 > width:
                if y + _LINE >= _MOST_LINES * _LINE:
                    break
                x, y = 0, y + _LINE
            yield text, key, QRectF(x, y, needed, _LINE)
            x += needed
            shown += 1
        if shown < self._count:
            place = QRectF(0, y + _LINE, width, _LINE)
            yield f"and {self._count - shown} more", QColor("transparent"), place
