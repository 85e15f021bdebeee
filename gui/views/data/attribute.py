"""One attribute's figures, its histogram stacked by class, and its labels' counts."""

from functools import partial

import numpy as np
import pyqtgraph as pg

from fitbench.engine.checks.profile import Histogram, Profile
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import trimmed
from fitbench.engine.data.table import Kind
from fitbench.engine.reports.attributes import figures_grid
from fitbench.engine.reports.label_counts import label_counts
from fitbench.gui.state import State
from fitbench.gui.theme import colour
from fitbench.gui.views.data.pane import ProfilePane, layers, stacked_legend
from fitbench.gui.widgets.basic import STRETCH, Card, column, panel, row
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.grid import GridView
from fitbench.gui.widgets.plot import Plot
from fitbench.gui.widgets.sorted_grid import SortedGrid


class AttributePane(ProfilePane):
    """Shows the attribute at `index` in the profile's table."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.index = 0
        self._figures, self._plot = GridView("Figures"), Plot("Histogram")
        self._figures.cells.text_columns = 0
        self._plot.setMouseEnabled(False, False)
        self._counts = SortedGrid("Label counts")
        self._counts.widest_column, self._counts.widest_stretch = 150, 70
        self._beside = panel(column((self._counts, 1), row(STRETCH, *self._counts.tools()), gap=0))
        body = column(self._figures, (row((self._plot, 1), (self._beside, 1)), 1))
        self._card = Card("Histogram", body, *figure_tools(self._plot))
        self.setLayout(column(self._card))

    def show_attribute(self, index: int) -> None:
        """Show this attribute, now or on coming into sight."""
        self.index = index
        self.invalidate()

    def refresh(self) -> None:
        profile, index = self.profile, self.index
        if profile is None or index >= len(profile.figures):
            return
        table = profile.table

        def work() -> tuple[Histogram, Grid | None]:
            counts = label_counts(table, index) if table.attributes[index].labels else None
            return Histogram.of(table, index), counts

        self.state.tasks.compute(self, work, partial(self._draw, profile, index))

    def _draw(self, profile: Profile, index: int, found: tuple[Histogram, Grid | None]) -> None:
        histogram, counts = found
        plot, attribute = self._plot, profile.table.attributes[index]
        self._card.title.setText(attribute.name)
        self._figures.show_grid(figures_grid(attribute, profile.figures[index]))
        self._figures.setFixedHeight(2 * self.fontMetrics().height() + 34)
        self._beside.setVisible(counts is not None)
        if counts is not None:
            self._counts.show_rows(counts)
        layout = self._card.layout()
        assert layout is not None
        layout.activate()  # the bars are fitted to the plot's new width
        is_cut = len(histogram.names) < len(attribute.labels)
        title = f"The {len(histogram.names)} commonest values" if is_cut else attribute.name
        is_class = index == profile.table.class_index  # its bars are named already
        legend = [] if is_class and histogram.names else stacked_legend(profile.table, [histogram])
        widest = max(map(self.fontMetrics().horizontalAdvance, histogram.names), default=0)
        is_sideways = (widest + 4) * len(histogram.names) > plot.width() - 70
        plot.invertY(is_sideways)
        if is_sideways:
            if is_cut:
                self._card.title.setText(f"{attribute.name}: {title.lower()}")
            plot.begin("Rows", "", legend)
            self._add_bars(histogram, is_sideways)
            plot.name_ticks("left", histogram.names)
            return
        plot.begin(title, "Rows", legend)
        self._add_bars(histogram, is_sideways)
        self._write_counts(histogram)
        plot.name_ticks("bottom", histogram.names)
        edges = np.column_stack([histogram.edges, histogram.edges])
        plot.date_ticks([attribute.kind is Kind.DATE, False], edges)

    def _add_bars(self, histogram: Histogram, is_sideways: bool) -> None:
        edges = histogram.edges
        inset = np.diff(edges) * (0.12 if histogram.names else 0.02)
        start, end = edges[:-1] + inset, edges[1:] - inset
        for fill, tops, heights in layers(histogram):
            if is_sideways:
                bars = pg.BarGraphItem(y0=start, y1=end, x1=tops, width=heights)
            else:
                bars = pg.BarGraphItem(x0=start, x1=end, y1=tops, height=heights)
            bars.setOpts(brush=fill, pen=pg.mkPen(None))
            self._plot.addItem(bars)

    def _write_counts(self, histogram: Histogram) -> None:
        """Above the bars, if they are wide enough."""
        totals = histogram.weights.sum(axis=1)
        texts = [trimmed(total, 1) for total in totals]
        widest = max(map(self.fontMetrics().horizontalAdvance, texts), default=0)
        if not totals.any() or (widest + 2) * len(texts) > self._plot.width() - 80:
            return
        middles = histogram.edges[:-1] / 2 + histogram.edges[1:] / 2
        for bar in np.flatnonzero(totals):
            count = pg.TextItem(texts[bar], colour("muted"), anchor=(0.5, 0.9))
            count.setPos(middles[bar], totals[bar])
            self._plot.addItem(count, ignoreBounds=True)
        self._plot.setYRange(0, totals.max() * 1.14, padding=0.01)
