"""The scatter matrix: each pair of the best-ranked attributes."""

from functools import partial
from itertools import product

import numpy as np
from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPen

from fitbench.engine.checks.profile import Profile
from fitbench.engine.core.arrays import Floats, Ints
from fitbench.gui.state import State
from fitbench.gui.theme import colour
from fitbench.gui.views.data.pane import ProfilePane, range_text
from fitbench.gui.views.data.points import Points, best_ranked
from fitbench.gui.views.data.scatter import jitter_slider
from fitbench.gui.widgets.basic import Card, Choice, column, label, row
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.legend import class_legend
from fitbench.gui.widgets.panels import LINE, Panel, Panels, write
from fitbench.gui.widgets.scatter import by_class, sample_note

_SIZES, _USUAL_SIZE = range(2, 9), 4
_MOST_DOTS = 15_000  # in all the panels together


class MatrixPane(ProfilePane):
    """Names run down the diagonal. A click on a panel picks its two attributes."""

    axes_picked = Signal(int, int)

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._panels, self._size = Panels("Scatter matrix", 40, 40), Choice("Attributes shown", 14)
        self._size.offer([f"{size} best-ranked" for size in _SIZES], _SIZES.index(_USUAL_SIZE))
        self._size.activated.connect(self.invalidate)
        self._panels.picked.connect(self._pick)
        self._axes: list[int] = []
        self._note, self._jitter = label("", "muted", wrap=True), jitter_slider(self)
        foot = row((self._note, 1), label("Jitter", "muted"), self._jitter)
        body = column((self._panels, 1), foot, gap=2)
        tools = figure_tools(self._panels)
        self.setLayout(column(Card("Scatter matrix", body, self._size, *tools)))

    def refresh(self) -> None:
        if self.profile is None:
            return
        axes = best_ranked(self.profile)[: _SIZES[self._size.currentIndex()]]
        if len(axes) < 2:
            self.state.tasks.forget(self)
            self._panels.show_panels([], [])
            self._note.setText("Tick two attributes or more, to see each against the others.")
            return
        most = _MOST_DOTS // (len(axes) * (len(axes) - 1))
        work = partial(Points.of, self.profile.table, axes, most, self._jitter.share)
        self.state.tasks.compute(self, work, partial(self._draw, self.profile, axes))

    def _draw(self, profile: Profile, axes: list[int], points: Points) -> None:
        table, fractions = profile.table, _fractions(points.places)
        names = [table.attributes[index].name for index in axes]
        panels = []
        for up, across in product(range(len(axes)), repeat=2):
            if up == across:
                span = range_text(profile, axes[up])
                panels.append(Panel(f"{names[up]}\n{span}", partial(_paint_name, names[up], span)))
            else:
                paint = partial(_paint_dots, fractions[:, [across, up]], points.classes)
                panels.append(Panel(f"Across: {names[across]}\nUp: {names[up]}", paint))
        self._axes = axes
        labels = table.class_attribute.labels[: points.classes.max(initial=-1) + 1]
        self._panels.show_panels(panels, class_legend(labels), len(axes))
        sample = sample_note(len(points.rows), len(table))
        self._note.setText(f"Click a plot to enlarge it. {sample}".strip())

    def _pick(self, place: int) -> None:
        up, across = divmod(place, len(self._axes))
        if up != across:
            self.axes_picked.emit(self._axes[across], self._axes[up])


def _fractions(places: Floats) -> Floats:
    """How far along its column's range each value lies. Halves keep a huge range finite."""
    low = np.fmin.reduce(places / 2, initial=np.nan)
    span = np.fmax.reduce(places / 2, initial=np.nan) - low
    return (places / 2 - low) / np.where(span > 0, span, 1) + 0.5 * (span == 0)


def _paint_name(name: str, span: str, painter: QPainter, area: QRectF) -> None:
    line = QRectF(area.left(), area.center().y() - LINE, area.width(), LINE)
    write(painter, line, name, Qt.AlignmentFlag.AlignHCenter, "text")
    write(painter, line.translated(0, LINE), span, Qt.AlignmentFlag.AlignHCenter)


def _paint_dots(fractions: Floats, classes: Ints, painter: QPainter, area: QRectF) -> None:
    painter.setPen(colour("border"))
    painter.drawRect(area)
    inner, known = area.adjusted(5, 5, -5, -5), ~np.isnan(fractions).any(axis=1)
    x = inner.left() + fractions[known, 0] * inner.width()
    y = inner.bottom() - fractions[known, 1] * inner.height()
    is_few = len(classes) < 400
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_few)
    for members, fill in by_class(classes[known], 0.75):
        cap = Qt.PenCapStyle.RoundCap if is_few else Qt.PenCapStyle.SquareCap
        painter.setPen(QPen(fill, 3.5 if is_few else 2, Qt.PenStyle.SolidLine, cap))
        painter.drawPointsNp(x[members], y[members])  # type: ignore[arg-type]
