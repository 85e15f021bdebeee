"""All the ways of pruning, side by side."""

from functools import partial

from PySide6.QtWidgets import QStackedLayout

from fitbench.engine.core.grid import Grid
from fitbench.engine.studies.pruning import compare_pruning
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import (
    Card,
    button,
    label,
    placeholder,
)
from fitbench.gui.widgets.grid import GridView


class MethodsPane(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed, state.studied)
        self._table, self._faces = GridView("Pruning methods"), QStackedLayout(self)
        self._table.verticalHeader().setDefaultSectionSize(23)
        text = label("Each way of pruning, on this run's data and folds.", "muted")
        self._faces.addWidget(placeholder(text, button("Compare all methods", self._compare)))
        self._faces.addWidget(Card("Pruning methods", self._table, *self._table.tools()))

    def refresh(self) -> None:
        grid = self.state.selected and self.state.selected.studies.get("pruning")
        self._faces.setCurrentIndex(int(bool(grid)))
        if isinstance(grid, Grid):
            self._table.show_grid(grid)

    def _compare(self) -> None:
        if result := self.state.selected:
            self.state.study(result, "pruning", partial(compare_pruning, result))
