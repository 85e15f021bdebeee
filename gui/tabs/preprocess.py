"""Preprocess: the open data."""

from fitbench.engine.reports.attributes import attribute_grid
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import Card, column
from fitbench.gui.widgets.grid import GridView


class PreprocessTab(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.data_changed)
        self.attributes = GridView("Attributes")
        self.setLayout(column(Card("Attributes", self.attributes, *self.attributes.tools())))

    def refresh(self) -> None:
        if (table := self.state.table) is not None:
            self.state.tasks.compute(self, lambda: attribute_grid(table), self.attributes.show_grid)
