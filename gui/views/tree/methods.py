"""All the ways of pruning, side by side."""

from PySide6.QtWidgets import QStackedLayout

from fitbench.engine.studies.base import TableFindings
from fitbench.engine.studies.pruning import PruningComparison
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import (
    Card,
    button,
    label,
    placeholder,
)
from fitbench.gui.widgets.grid import GridView

_STUDY = PruningComparison()


class MethodsPane(View):
    """The table that compares the ways of pruning, or a button that makes it."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed, state.studied)
        self._table, self._faces = GridView("Pruning methods"), QStackedLayout(self)
        self._table.verticalHeader().setDefaultSectionSize(23)
        text = label("Each way of pruning, on this run's data and folds.", "muted")
        self._faces.addWidget(placeholder(text, button("Compare all methods", self._compare)))
        self._faces.addWidget(Card("Pruning methods", self._table, *self._table.tools()))

    def refresh(self) -> None:
        result = self.state.selected
        found = result and result.studies.get(_STUDY.key(result))
        self._faces.setCurrentIndex(int(isinstance(found, TableFindings)))
        if isinstance(found, TableFindings):
            self._table.show_grid(found.grid)

    def _compare(self) -> None:
        if self.state.selected:
            self.state.study(self.state.selected, _STUDY)
