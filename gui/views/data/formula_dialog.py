"""The dialog for a formula column, with a live preview."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.grid import Grid
from fitbench.engine.data.table import Table
from fitbench.engine.filters.base import Filter
from fitbench.engine.filters.formulas.column import Formula
from fitbench.engine.reports.formula_preview import FormulaPreview
from fitbench.gui.tasks import Tasks
from fitbench.gui.views.data.formula_line import FormulaLine
from fitbench.gui.views.data.step_dialog import StepDialog
from fitbench.gui.widgets.basic import label, row
from fitbench.gui.widgets.forms import field_label
from fitbench.gui.widgets.grid import GridView

_EXAMPLES = (
    "Such as:   weight / (height / 100)^2   ·   years(born, visit)   ·   round(dose, 1)\n"
    'if(sex = "F" and age >= 65, 1, 0)   ·   log(crp) is natural, and log10(crp) is to base 10'
)


class FormulaDialog(StepDialog):
    """`table` is as the earlier filters leave it."""

    def __init__(
        self,
        parent: QWidget,
        tasks: Tasks,
        table: Table,
        start: Formula,
        apply: Callable[[Filter, StepDialog], None],
    ) -> None:
        super().__init__(parent, "Formula column")
        self._tasks, self._table, self._apply = tasks, table, apply
        self._name = QLineEdit(start.name)
        self._name.setAccessibleName("Name")
        self._formula = FormulaLine(start.formula, [each.name for each in table.attributes])
        self._preview, self._outcome = GridView("Preview"), label(wrap=True)
        self._preview.cells.text_columns = 0
        self._preview.setMinimumSize(600, 190)
        self._outcome.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.fill(
            row(field_label("Name"), (self._name, 1)),
            row(field_label("Formula"), (self._formula, 1)),
            label(_EXAMPLES, "muted", wrap=True),
            (self._preview, 1),
            self._outcome,
            self.refusal,
        )
        self._name.textChanged.connect(self._work_out)
        self._formula.textChanged.connect(self._work_out)
        self.finished.connect(lambda: tasks.forget(self))
        self._work_out()

    @property
    def _typed(self) -> Formula:
        return Formula(name=self._name.text().strip(), formula=self._formula.text())

    def accept(self) -> None:
        self._apply(self._typed, self)

    def _work_out(self) -> None:
        self.refusal.hide()
        work = partial(FormulaPreview.of, self._typed, self._table)
        self._tasks.compute(self, work, self._show_preview, self._show_fault)

    def _show_preview(self, preview: FormulaPreview) -> None:
        self._preview.show_grid(preview.grid)
        self._outcome.setText(preview.outcome)

    def _show_fault(self, error: InputError) -> None:
        """In plain text, since a formula is bound to be wrong while it is half typed."""
        self._preview.show_grid(Grid("", [], []))
        self._outcome.setText(str(error))
