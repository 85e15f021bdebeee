"""One attribute's figures, and its histogram stacked by class."""

from functools import partial

import numpy as np
import pyqtgraph as pg

from fitbench.engine.checks.profile import Histogram, Profile
from fitbench.engine.data.table import Kind
from fitbench.engine.reports.attributes import figures_grid
from fitbench.gui.state import State
from fitbench.gui.theme import class_colour, colour
from fitbench.gui.views.data.pane import ProfilePane
from fitbench.gui.widgets.basic import Card, column
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.grid import GridView
from fitbench.gui.widgets.legend import class_legend
from fitbench.gui.widgets.plot import Plot


class AttributePane(ProfilePane):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.index = 0
        self._figures, self._plot = GridView("Figures"), Plot("Histogram")
        self._figures.setFixedHeight(64)
        self._figures.cells.text_columns = 0
        self._plot.setMouseEnabled(False, False)
        self._card = Card(
            "Histogram", column(self._figures, (self._plot, 1)), *figure_tools(self._plot)
        )
        self.setLayout(column(self._card))

    def show_attribute(self, index: int) -> None:
        self.index = index
        self.invalidate()

    def refresh(self) -> None:
        if (profile := self.profile) and self.index < len(profile.figures):
            work = partial(Histogram.of, profile.table, self.index)
            self.state.tasks.compute(self, work, partial(self._draw, profile, self.index))

    def _draw(self, profile: Profile, index: int, histogram: Histogram) -> None:
        table, plot, weights = profile.table, self._plot, histogram.weights
        attribute, stacked = table.attributes[index], weights.shape[1] - 1
        self._card.title.setText(attribute.name)
        self._figures.show_grid(figures_grid(attribute, profile.figures[index]))
        legend = class_legend(table.class_attribute.labels[:stacked])
        rest = [("other or no class", colour("faint"))] if stacked and weights[:, -1].any() else []
        is_cut = len(histogram.names) < len(attribute.labels)
        title = f"The {len(histogram.names)} commonest values" if is_cut else attribute.name
        plot.begin(title, "Rows", legend + rest)
        edges, gap = histogram.edges, 0.12 if histogram.names else 0.02
        inset, tops = np.diff(edges) * gap, weights.cumsum(axis=1)
        for label in np.flatnonzero(weights.any(axis=0)).tolist():
            fill = class_colour(label) if label < stacked else colour("faint")
            sides = {"x0": edges[:-1] + inset, "x1": edges[1:] - inset}
            heights = {"y1": tops[:, label], "height": weights[:, label]}
            plot.addItem(pg.BarGraphItem(**sides, **heights, brush=fill, pen=pg.mkPen(None)))
        if histogram.names:
            plot.name_ticks("bottom", histogram.names)
        elif attribute.kind is Kind.DATE:
            plot.date_ticks("bottom", edges[0], edges[-1])
