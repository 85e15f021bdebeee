"""One learner's decision regions, shaded by probability."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.studies.decision_map import DecisionMap
from fitbench.gui.theme import class_colour, colour
from fitbench.gui.widgets.basic import Card, Choice, Notice, column, label
from fitbench.gui.widgets.crosses import add_crosses
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.legend import class_legend
from fitbench.gui.widgets.scatter import Scatter

_PALEST, _DEEPEST = 0.04, 0.34  # a class's colour in a cell: at an even chance, and at certainty


class RegionCard(Card):
    """The choice of a learner above its map, or above its reason for refusing."""

    def __init__(self, name: str) -> None:
        self.choice, self.plot = Choice(f"{name} learner", 20), Scatter(f"{name} regions")
        self.plot.setMouseEnabled(False, False)
        self.shown: DecisionMap | None = None
        self._refusal = Notice("note")
        self._status = label("", "muted")
        body = column(self._refusal, (self.plot, 1), self._status, gap=2)
        super().__init__("", body, self.choice, *figure_tools(self.plot))

    def blank(self, status: str, refusal: str = "") -> None:
        """Show no map."""
        self.shown = None
        self._status.setText(status)
        self._refusal.say(refusal)
        self.plot.begin("", "")

    def draw(self, scratch: Table, added: int, found: DecisionMap | str) -> None:
        """Show the map of a table whose last rows were added by hand, or why there is none."""
        if isinstance(found, str):
            self.blank("No regions", found)
            return
        self.blank(counted(len(found.wrong), "training error"))
        self.shown = found
        across, up, target = scratch.attributes
        self.plot.begin(across.name, up.name, class_legend(target.labels) + _keys(found, added))
        self._shade(found, len(target.labels))
        self._add_segments(found.margin, colour("muted"), 1)
        self._add_segments(found.earlier_boundary, colour("text"), 1.6)
        self._add_segments(found.boundary, colour("text"), 1.6)

        points, classes = scratch.values[:, :2], scratch.classes
        is_known = ~np.isnan(points).any(axis=1)
        is_wrong = np.isin(np.arange(len(points)), found.wrong)
        self.plot.add_rows(points[is_known & ~is_wrong], classes[is_known & ~is_wrong])
        add_crosses(self.plot, points[is_known & is_wrong], classes[is_known & is_wrong], 10)
        self.plot.add_dots(points[len(points) - added :], None, 18, colour("text"))
        bounds = found.regions.bounds
        self.plot.frame(bounds.T, 0)
        self.plot.date_ticks([each.kind is Kind.DATE for each in (across, up)], bounds.T)

    def _shade(self, found: DecisionMap, classes: int) -> None:
        """Cells with no answer keep the background's colour."""
        tones = [*map(class_colour, range(classes)), colour("surface")]
        palette = np.array([tone.getRgb() for tone in tones], float)
        certainty = (found.probabilities * classes - 1).clip(min=0) / max(classes - 1, 1)
        depth = (_PALEST + (_DEEPEST - _PALEST) * certainty)[..., None]
        pixels = depth * palette[found.regions.answers] + (1 - depth) * palette[-1]
        image = pg.ImageItem(pixels.round().astype(np.uint8), levels=(0, 255))
        bounds = found.regions.bounds
        image.setRect(QRectF(*bounds[:, 0], *np.ptp(bounds, axis=1)))
        image.setZValue(-10)
        self.plot.addItem(image, ignoreBounds=True)

    def _add_segments(self, segments: Floats, tone: QColor, width: float) -> None:
        x, y = segments.reshape(-1, 2).T
        pen = pg.mkPen(tone, width=width)
        curve = pg.PlotCurveItem(x, y, connect="pairs", pen=pen, antialias=True)
        curve.setSegmentedLineMode("on")  # far quicker than one wide path
        self.plot.addItem(curve, ignoreBounds=True)


def _keys(found: DecisionMap, added: int) -> list[tuple[str, QColor]]:
    """The legend's entries for the marks that are drawn."""
    is_drawn = {
        "✕ misclassified": len(found.wrong),
        "◯ added": added,
        "━ boundary": len(found.boundary),
        "╍ without the added": len(found.earlier_boundary),
        "─ margin": len(found.margin),
    }
    return [(key, QColor("transparent")) for key, count in is_drawn.items() if count]
