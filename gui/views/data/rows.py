"""The rows: as a table, and as a scatter plot."""

from functools import partial

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.splits import stratified_sample
from fitbench.engine.data.table import NO_CLASS, Kind, Table
from fitbench.engine.reports.predictions import data_listing
from fitbench.engine.studies.projection import MOST_DRAWN
from fitbench.gui.state import State
from fitbench.gui.views.data.pane import ProfilePane
from fitbench.gui.views.listing import ListingView
from fitbench.gui.widgets.basic import Card, column, label
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.legend import class_legend
from fitbench.gui.widgets.scatter import AxesChoice, Scatter, sample_note

_JITTER = 0.25  # spreads rows that share a label


class DataPane(ProfilePane):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._table = ListingView(state, "Data")
        self._card = Card("Rows", self._table, *self._table.tools())
        self.setLayout(column(self._card))

    def refresh(self) -> None:
        if self.profile:
            self._card.title.setText(counted(len(self.profile.table), "row"))
            self._table.show_listing(data_listing(self.profile.table))


class ScatterPane(ProfilePane):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._plot, self._axes = Scatter("Scatter plot"), AxesChoice(self.invalidate)
        self._note = label("", "muted")
        body = column((self._plot, 1), self._note, gap=2)
        self.setLayout(column(Card("", body, self._axes, *figure_tools(self._plot))))

    def refresh(self) -> None:
        if not (profile := self.profile):
            return
        table = profile.table
        best = sorted(
            table.inputs,
            key=lambda at: (table.attributes[at].is_nominal, -profile.ranks.get(at, (0,))[0]),
        )
        first, second, *_ = *best, table.class_index, table.class_index
        self._axes.offer([each.name for each in table.attributes], (first, second))
        axes = self._axes.axes
        self.state.tasks.compute(
            self, partial(_points, table, axes), partial(self._draw, table, axes)
        )

    def _draw(self, table: Table, axes: tuple[int, int], found: tuple[Floats, Ints]) -> None:
        (points, classes), plot = found, self._plot
        across, up = (table.attributes[at] for at in axes)
        plot.begin(
            across.name,
            up.name,
            class_legend(table.class_attribute.labels[: classes.max(initial=-1) + 1]),
        )
        known = ~np.isnan(points).any(axis=1)
        plot.add_rows(points[known], classes[known])
        for side, attribute, values in zip(
            ("bottom", "left"), (across, up), points[known].T, strict=True
        ):
            if attribute.labels:
                plot.name_ticks(side, attribute.labels)
            elif attribute.kind is Kind.DATE and len(values):
                plot.date_ticks(side, values.min(), values.max())
        missing = "" if known.all() else " Rows with a missing value are left out."
        self._note.setText((sample_note(len(points), len(table)) + missing).strip())
        self._note.setVisible(bool(self._note.text()))


def _points(table: Table, axes: tuple[int, int]) -> tuple[Floats, Ints]:
    classes = np.full(len(table), NO_CLASS) if class_problem(table) else table.classes
    rows = stratified_sample(classes, MOST_DRAWN, 0)
    spread = [_JITTER * bool(table.attributes[at].labels) for at in axes]
    jitter = np.random.default_rng(0).uniform(-1, 1, (len(rows), 2)) * spread
    return table.values[rows[:, None], axes] + jitter, classes[rows]
