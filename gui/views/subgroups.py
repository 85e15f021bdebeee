"""The selected run's scores in each subgroup of a column that the user chooses."""

from fitbench.engine.core.grid import Grid
from fitbench.engine.data.subgroups import subgroup_columns
from fitbench.engine.reports.subgroups import subgroup_grid
from fitbench.engine.studies.base import TableFindings
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import Card, Choice, column, label, tooltip
from fitbench.gui.widgets.grid import GridView

_KEY = "subgroups"  # among the run's findings
_ASK = "Choose a column, such as sex or hospital, to see the scores for each of its values."
_CAUTION = (
    "In brackets are 95% intervals. Among many subgroups, some differ by chance. "
    "The run's reports have this table too."
)


class SubgroupsView(View):
    """The table is kept with the run, so that its reports and its project have it."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed)
        self._choice = Choice("Subgroups by", 16)
        self._choice.setToolTip(tooltip("The column need not be one that the model learns from."))
        self._choice.activated.connect(self._choose)
        self._table, self._hint = GridView("Scores by subgroup"), label(_ASK, "muted", wrap=True)
        tools = label("By", "muted"), self._choice, *self._table.tools()
        body = column((self._table, 1), self._hint)
        self.setLayout(column(Card("Scores by subgroup", body, *tools)))

    def refresh(self) -> None:
        result = self.state.selected
        if result is None:
            return
        kept = result.studies.get(_KEY)
        name = kept.grid.header[0] if isinstance(kept, TableFindings) else result.recipe.subgroup
        names = subgroup_columns(result.tested)
        self._choice.offer(["No column", *names], names.index(name) + 1 if name in names else 0)
        self._table.show_grid(Grid("", [], []))
        self._hint.setText(_ASK)
        if name in names:
            self.state.tasks.compute(self, lambda: subgroup_grid(result, name), self._show_grid)
        else:
            self.state.tasks.forget(self)

    def _show_grid(self, grid: Grid) -> None:
        self._table.show_grid(grid)
        self._hint.setText(_CAUTION)

    def _choose(self, index: int) -> None:
        result, name = self.state.selected, self._choice.currentText()
        if result is None:
            return

        def keep(grid: Grid | None) -> None:
            if grid:
                result.studies[_KEY] = TableFindings(grid)
            else:
                result.studies.pop(_KEY, None)
            self.state.studied.emit()
            self.invalidate()

        if index and name != result.recipe.subgroup:
            self.state.tasks.compute(self, lambda: subgroup_grid(result, name), keep)
        else:
            keep(None)
