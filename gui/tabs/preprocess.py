"""Preprocess: the open data, its filters, and what is amiss with it."""

from functools import partial

from fitbench.engine.checks.profile import Profile
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.views.data.attribute import AttributePane
from fitbench.gui.views.data.attributes import AttributeList
from fitbench.gui.views.data.checks import ChecksCard
from fitbench.gui.views.data.cohort import CohortPane
from fitbench.gui.views.data.filters import FiltersCard
from fitbench.gui.views.data.histograms import HistogramsPane
from fitbench.gui.views.data.matrix import MatrixPane
from fitbench.gui.views.data.rows import DataPane
from fitbench.gui.views.data.scatter import ScatterPane
from fitbench.gui.widgets.basic import column, split, tabbed


class PreprocessTab(View):
    """The attributes and filters on the left; views of the data, and the checks, on the right."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.data_changed)
        self._attributes, self._checks = AttributeList(state), ChecksCard(state)
        self._attribute = AttributePane(state)
        self._rows, self._scatter = DataPane(state), ScatterPane(state)
        histograms, matrix = HistogramsPane(state), MatrixPane(state)
        self._panes = {
            "Attribute": self._attribute,
            "Histograms": histograms,
            "Data": self._rows,
            "Scatter": self._scatter,
            "Matrix": matrix,
            "Cohort": CohortPane(state),
        }
        self._tabs = tabbed({**self._panes})
        histograms.attribute_picked.connect(self._show_attribute)
        matrix.axes_picked.connect(self._show_scatter)
        self._scatter.row_picked.connect(self._show_row)
        self._attributes.table.picked.connect(self._attribute.show_attribute)
        left = split((self._attributes, 5), (FiltersCard(state), 2), vertical=True)
        right = split((self._tabs, 5), (self._checks, 2), vertical=True)
        self.setLayout(column(split((left, 11), (right, 13))))

    def refresh(self) -> None:
        table = self.state.table
        if table is not None:
            self._attributes.show_table(table)
            self._checks.show_findings(table, None)
            work = partial(Profile.of, table, self.state.recipe.preparation)
            self.state.tasks.compute(self, work, self._show_profile)

    def _show_profile(self, profile: Profile) -> None:
        assert self.state.table is not None
        self._attributes.show_table(self.state.table, profile)
        self._checks.show_findings(self.state.table, profile.findings)
        self._attribute.index = self._attributes.table.current or 0
        for pane in self._panes.values():
            pane.show_profile(profile)

    def _show_attribute(self, index: int) -> None:
        self._attributes.table.pick(index)
        self._attribute.show_attribute(index)
        self._tabs.setCurrentWidget(self._attribute)

    def _show_scatter(self, across: int, up: int) -> None:
        self._tabs.setCurrentWidget(self._scatter)
        self._scatter.show_axes((across, up))

    def _show_row(self, row: int) -> None:
        self._tabs.setCurrentWidget(self._rows)
        self._rows.show_row(row)
