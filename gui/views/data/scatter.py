"""Two attributes against each other."""

from functools import partial

import numpy as np
from PySide6.QtCore import Signal

from fitbench.engine.data.table import Kind, Table
from fitbench.engine.studies.projection import MOST_DRAWN
from fitbench.gui.state import State
from fitbench.gui.views.data.pane import ProfilePane
from fitbench.gui.views.data.points import Points, best_ranked
from fitbench.gui.widgets.basic import Card, Slider, column, label, row
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.legend import class_legend
from fitbench.gui.widgets.plot import SIDES
from fitbench.gui.widgets.scatter import AxesChoice, Scatter, sample_note

_REACH = 8  # pixels from a point within which a click picks it


def jitter_slider(pane: ProfilePane) -> Slider:
    """A slider that redraws the pane."""
    help = "Move the points a little at random, to part those that lie on each other"
    slider = Slider("Jitter", lambda _: pane.invalidate(), help)
    slider.setFixedWidth(90)
    return slider


class ScatterPane(ProfilePane):
    """A scatter plot, in which a click on a point picks its row."""

    row_picked = Signal(int)

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._plot, self._axes = Scatter("Scatter plot"), AxesChoice(self.invalidate)
        self._plot.clicks(self._pick)
        self._drawn: tuple[Table, Points] | None = None
        self._note, self._jitter = label("", "muted", wrap=True), jitter_slider(self)
        foot = row((self._note, 1), label("Jitter", "muted"), self._jitter)
        body = column((self._plot, 1), foot, gap=2)
        self.setLayout(column(Card("", body, self._axes, *figure_tools(self._plot))))

    def show_axes(self, axes: tuple[int, int]) -> None:
        """Plot these two attributes, across and up."""
        self._axes.show_axes(axes)

    def refresh(self) -> None:
        if self.profile is None:
            return
        table = self.profile.table
        usual = [*best_ranked(self.profile), table.class_index, table.class_index]
        self._axes.offer([each.name for each in table.attributes], (usual[0], usual[1]))
        axes = self._axes.axes
        work = partial(Points.of, table, axes, MOST_DRAWN, self._jitter.share)
        self.state.tasks.compute(self, work, partial(self._draw, table, axes))

    def _draw(self, table: Table, axes: tuple[int, int], points: Points) -> None:
        self._drawn = table, points
        plot, attributes = self._plot, [table.attributes[index] for index in axes]
        labels = table.class_attribute.labels[: points.classes.max(initial=-1) + 1]
        plot.begin(attributes[0].name, attributes[1].name, class_legend(labels))
        known = ~np.isnan(points.places).any(axis=1)
        plot.add_rows(points.places[known], points.classes[known])
        for side, attribute in zip(SIDES, attributes, strict=True):
            if attribute.labels:
                plot.name_ticks(side, attribute.labels)
        plot.date_ticks([each.kind is Kind.DATE for each in attributes], points.places[known])
        notes = [
            "Click a point to see its row.",
            sample_note(len(points.rows), len(table)),
            "" if known.all() else "Rows with a missing value are left out.",
        ]
        self._note.setText(" ".join(filter(None, notes)))

    def _pick(self, x: float, y: float) -> None:
        if self._drawn and self.profile and self._drawn[0] is self.profile.table:
            points = self._drawn[1]
            nearest = self._plot.nearest(points.places, x, y, _REACH)
            if nearest is not None:
                self.row_picked.emit(int(points.rows[nearest]))
