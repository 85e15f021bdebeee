"""The dialog for a full table of costs."""

from typing import Any

from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QWidget

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.grid import Grid
from fitbench.engine.metrics.costs import MAX_COST
from fitbench.engine.reports.tables import UNCLASSIFIED_TITLE
from fitbench.gui.widgets.basic import Card, Notice, check_box, label
from fitbench.gui.widgets.dialogs import Dialog
from fitbench.gui.widgets.grid import GridModel, GridView, Index, Role


class _CostModel(GridModel):
    def __init__(self, refusal: Notice) -> None:
        super().__init__()
        self._refusal = refusal

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = Qt.ItemFlag.ItemIsEditable if index.column() else Qt.ItemFlag.NoItemFlags
        return super().flags(index) | editable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        return super().data(index, Role.DisplayRole if role == Role.EditRole else role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        cost, is_number = QLocale.c().toDouble(value.replace(",", "."))
        valid = is_number and 0 <= cost <= MAX_COST
        self._refusal.say("" if valid else f"A cost is a number from 0 up, not “{value}”.")
        if valid:
            cells = self.grid.rows[index.row()]
            assert isinstance(cells, list)
            cells[index.column()] = f"{cost:.12g}"
            self.dataChanged.emit(index, index)
        return valid


class CostTableDialog(Dialog):
    """A cost for each true class and each answer."""

    def __init__(
        self, parent: QWidget, labels: tuple[str, ...], matrix: Floats, allows_no_answer: bool
    ) -> None:
        super().__init__(parent, "Cost table", "Use these costs")
        refusal = Notice()
        self.costs = _CostModel(refusal)
        view = GridView("Cost table", self.costs)
        view.setShowGrid(True)
        rows = [
            [name, *(f"{cost:.12g}" for cost in costs)]
            for name, costs in zip(labels, matrix.tolist(), strict=True)
        ]
        view.show_grid(Grid("Costs", ["True \\ answered", *labels, UNCLASSIFIED_TITLE], rows))
        view.setCurrentIndex(self.costs.index(0, 1))
        advice = label(
            "Select a cell and type what that answer costs for that true class.", "muted"
        )
        card = Card("Costs", view, *view.tools())

        def show_no_answer() -> None:
            view.setColumnHidden(len(labels) + 1, not self._no_answer.isChecked())

        help = "Give a row no answer where that is cheaper than any class"
        self._no_answer = check_box("Allow “no answer”", show_no_answer, help)
        self._no_answer.setChecked(allows_no_answer)
        show_no_answer()
        self.fill(advice, (card, 1), self._no_answer, refusal)
        self.resize(min(120 * len(labels) + 300, 1100), min(26 * len(labels) + 200, 700))
        view.setFocus()

    def table(self) -> dict[str, tuple[float, ...]]:
        """The costs as typed, for `Costs.table`."""
        end = None if self._no_answer.isChecked() else -1
        return {name: tuple(map(float, costs[:end])) for name, *costs in self.costs.grid.rows}
