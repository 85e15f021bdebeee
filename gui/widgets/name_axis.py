"""An axis whose ticks can be names. Importing this loads pyqtgraph."""

import math
import re
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

_MOST_LINES = 3
_LONGEST, _GAP = 150, 6  # pixels


def wrapped(name: str, metrics: QFontMetricsF, width: float) -> str | None:
    """The name on a few lines of this width, broken between its words; None if it cannot be."""
    lines = [""]
    for word in re.split(r"(?<=[ _-])", name):
        if lines[-1] and metrics.horizontalAdvance((lines[-1] + word).rstrip()) > width:
            lines.append("")
        lines[-1] += word
    lines = [line.rstrip() for line in lines]
    fits = len(lines) <= _MOST_LINES and max(map(metrics.horizontalAdvance, lines)) <= width
    return "\n".join(lines) if fits else None


class NameAxis(pg.AxisItem):
    """Along the bottom, names wrap or else turn upright. Too long a one loses its middle."""

    names: Sequence[str] = ()
    turned: Sequence[tuple[int, str]] = ()
    _fitted_to = 0.0  # the axis's length

    def show_names(self, names: Sequence[str]) -> None:
        """Put these at 0, 1, 2 and so on. With none, the axis goes back to numbers."""
        if self.names and self.orientation == "bottom":
            self.setHeight(None)
        elif self.names:
            self.setWidth(None)
        self.names, self.turned = names, ()
        self.setTicks(None)
        if names:
            self._fit()

    def resizeEvent(self, event: object = None) -> None:
        super().resizeEvent(event)
        if self.names and self._length != self._fitted_to:
            self._fit()

    def drawPicture(self, painter: QPainter, *specifications: Any) -> None:
        super().drawPicture(painter, *specifications)
        low, high = self.range
        painter.setPen(self.textPen())
        for place, name in self.turned:
            if low <= place <= high:
                painter.save()
                painter.translate((place - low) / (high - low) * self._length, _GAP)
                painter.rotate(-90)
                side = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
                painter.drawText(QRectF(-2 * _LONGEST, -50, 2 * _LONGEST, 100), side, name)
                painter.restore()

    @property
    def _length(self) -> float:
        size = self.size()
        return float(size.width() if self.orientation == "bottom" else size.height())

    def _fit(self) -> None:
        self._fitted_to = self._length
        metrics = QFontMetricsF(self.font())
        room = max(self._length, 100) / (len(self.names) + 0.5)  # for each name
        shown = list(enumerate(self.names))[:: math.ceil((metrics.height() - 1) / room)]
        if self.orientation != "bottom":
            ticks = _shortened(shown, metrics, max(self.parentItem().size().width() / 4, _LONGEST))
            self.setWidth(self._depth(ticks, metrics))
            self.setTicks([ticks])
            return
        texts = [wrapped(name, metrics, room - 4) for _, name in shown]
        if len(shown) == len(self.names) and None not in texts:
            self.turned = ()
            self.setHeight(None)
            self.setTicks([list(enumerate(texts))])
            return
        longest = min(_LONGEST, max(0.35 * self.parentItem().size().height(), 60))
        self.turned = _shortened(shown, metrics, longest)
        self.setHeight(self._depth(self.turned, metrics))
        self.setTicks([[(place, "") for place, _ in shown]])

    def _depth(self, ticks: Sequence[tuple[int, str]], metrics: QFontMetricsF) -> float:
        title = self.label.boundingRect().height() if self.labelText else _GAP
        return float(_GAP + max(metrics.horizontalAdvance(name) for _, name in ticks) + title)


def _shortened(
    ticks: list[tuple[int, str]], metrics: QFontMetricsF, width: float
) -> list[tuple[int, str]]:
    middle = Qt.TextElideMode.ElideMiddle
    return [(place, metrics.elidedText(name, middle, width)) for place, name in ticks]
