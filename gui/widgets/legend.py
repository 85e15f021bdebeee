"""Colour keys that flow over a few lines."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from fitbench.gui.theme import class_colour, colour, in_theme

_MOST_ENTRIES, _MOST_LINES = 30, 8
_WIDEST_NAME, _WIDEST_OF_FEW = 220, 480  # a few names have room for their figures


def class_legend(labels: Sequence[str]) -> list[tuple[str, QColor]]:
    """Each class's name with its colour."""
    return [(name, class_colour(index)) for index, name in enumerate(labels)]


class Legend:
    """Coloured keys with their names, wrapped into lines."""

    def __init__(self, entries: Sequence[tuple[str, QColor]], font: QFont) -> None:
        self._font, self._metrics = font, QFontMetricsF(font)
        self._entries, self._count = entries[: _MOST_ENTRIES + 1], len(entries)
        self._line = self._metrics.height() + 3
        self._most_lines = _MOST_LINES

    def keep_within(self, height: float) -> None:
        """Take no more than this height, or else two lines. A count stands for what is left out."""
        self._most_lines = min(max(int(height / self._line), 2), _MOST_LINES)

    def height(self, width: float) -> float:
        """The room that it needs at this width."""
        return max((place.bottom() for *_, place in self._laid_out(width)), default=0)

    def width(self, most: float) -> float:
        """How much of this width it fills."""
        return max((place.right() for *_, place in self._laid_out(most)), default=0)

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
        advance = self._metrics.horizontalAdvance
        for_count = advance(f"and {self._count} more")
        x, line = 0.0, 0
        for shown, (name, key) in enumerate(self._entries):
            text = self._metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, widest)
            needed = advance(text) + 28
            if x and x + needed - 12 > width and line + 1 < self._most_lines:
                x, line = 0, line + 1
            place = QRectF(x, line * self._line, needed, self._line)
            after = for_count if shown + 1 < self._count else -12
            is_full = line + 1 == self._most_lines and x + needed + after > width
            if is_full or shown == _MOST_ENTRIES:
                if x + for_count > width:
                    place.moveTo(0, place.bottom())
                yield f"and {self._count - shown} more", QColor("transparent"), place
                return
            yield text, key, place
            x += needed
