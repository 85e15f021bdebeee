"""All the attributes' histograms at a glance."""

from functools import partial

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter

from fitbench.engine.checks.profile import Histogram, Profile
from fitbench.gui.state import State
from fitbench.gui.theme import colour
from fitbench.gui.views.data.pane import ProfilePane, layers, range_text, stacked_legend
from fitbench.gui.widgets.basic import Card, Choice, column
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.panels import LINE, Panel, Panels, write

_PAGE = 48


class HistogramsPane(ProfilePane):
    """A page of small histograms. A click on one picks its attribute."""

    attribute_picked = Signal(int)

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._panels, self._page = Panels("Histograms", 130, 104), Choice("Page", 12)
        self._page.activated.connect(self.invalidate)
        self._shown = range(0)
        self._panels.picked.connect(lambda place: self.attribute_picked.emit(self._shown[place]))
        tools = figure_tools(self._panels)
        self.setLayout(column(Card("All attributes", self._panels, self._page, *tools)))

    def refresh(self) -> None:
        if self.profile is None:
            return
        table = self.profile.table
        indexes = range(len(table.attributes))
        pages = [indexes[start : start + _PAGE] for start in indexes[::_PAGE]]
        page = min(max(self._page.currentIndex(), 0), len(pages) - 1)
        self._page.offer([f"{each.start + 1:,} to {each.stop:,}" for each in pages], page)
        self._page.setVisible(len(pages) > 1)

        def work() -> list[Histogram]:
            return [Histogram.of(table, index) for index in pages[page]]

        self.state.tasks.compute(self, work, partial(self._draw, self.profile, pages[page]))

    def _draw(self, profile: Profile, indexes: range, histograms: list[Histogram]) -> None:
        panels = []
        for index, histogram in zip(indexes, histograms, strict=True):
            name, span = profile.table.attributes[index].name, range_text(profile, index)
            paint = partial(_paint, name, span, histogram)
            panels.append(Panel(f"{name}\n{span}\nClick to enlarge.", paint))
        self._shown = indexes
        self._panels.show_panels(panels, stacked_legend(profile.table, histograms))


def _paint(name: str, span: str, histogram: Histogram, painter: QPainter, area: QRectF) -> None:
    bars, left = area.adjusted(0, LINE, -8, -LINE - 6), Qt.AlignmentFlag.AlignLeft
    write(painter, QRectF(area.left(), area.top(), area.width(), LINE), name, left, "text")
    write(painter, QRectF(area.left(), bars.bottom(), area.width(), LINE), span, left)
    painter.setPen(colour("outline"))
    painter.drawLine(bars.bottomLeft(), bars.bottomRight())
    for fill, tops, heights in layers(histogram):
        step, scale = bars.width() / len(tops), bars.height() / histogram.weights.sum(axis=1).max()
        width = step * (0.8 if histogram.names else 0.94)
        for bar in heights.nonzero()[0].tolist():
            x, y = bars.left() + bar * step, bars.bottom() - tops[bar] * scale
            painter.fillRect(QRectF(x, y, width, heights[bar] * scale), fill)
