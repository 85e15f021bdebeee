"""Why one row gets its answer, and what a change of value would do."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QSpinBox

from fitbench.engine.core.errors import InputError
from fitbench.engine.result import Result
from fitbench.engine.studies.explain.case import Case
from fitbench.engine.studies.explain.mixing import columns_read
from fitbench.engine.studies.explain.parts import Explanation, explain_row
from fitbench.gui.state import State
from fitbench.gui.views.explain.page import ChartPage, Question
from fitbench.gui.widgets.basic import STRETCH, Choice, ElidedLabel, Notice, button, label, row

_MOST_OFFERED = 1000  # labels; any other can be typed


class RowPage(ChartPage):
    """Shows the run's entry in `State.cases`, which starts as its first tested row."""

    def __init__(self, state: State) -> None:
        awaited = "Each attribute's part in a row's answer appears"
        super().__init__(state, "Parts", awaited, state.case_changed)
        self._question = Question[Explanation](self)
        self._shown: tuple[Result, Case] | None = None
        self._columns: list[int] = []
        self._label: int | None = None  # as the user chose it for this row
        self._number = QSpinBox(minimum=1)
        self._number.setKeyboardTracking(False)
        self._number.setAccessibleName("Row to explain")
        self._number.valueChanged.connect(self._turn_to)
        self._class = Choice("Probability of", 10)
        self._class.activated.connect(self._choose_class)
        self._attribute, self._value = Choice("Attribute to change", 14), Choice("New value", 10)
        self._attribute.activated.connect(self._offer_values)
        self._value.setEditable(True)
        self._value.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._value.activated.connect(self._change)
        typed = self._value.lineEdit()
        assert typed
        typed.editingFinished.connect(self._change)
        self._restore = button("Restore", self._undo_changes, "Go back to the row's own values")
        self._verdict, self._notice = ElidedLabel(role="title"), Notice()
        self.table.cells.text_columns = 2
        for box in self._number, self._class, self._attribute, self._value:
            box.setMinimumWidth(48)  # they give way, so that the window can be as narrow as ever
        which = label("Row"), self._number, label("Probability of"), self._class
        what_if = label("Change"), self._attribute, label("to"), self._value, self._restore
        self.lay_out(row(*which, STRETCH, *what_if), self._notice, self._verdict)

    def show_run(self, result: Result) -> None:
        if result not in self.state.cases:
            first = int(result.predictions.rows.min())
            self.state.cases[result] = Case.answered(result, result.tested, first)
        case = self.state.cases[result]
        self._take_up(result, case)
        work = partial(explain_row, result, case, self._label, self.state.workers)
        found = self._question.answer((result, case, self._label), work)
        self._verdict.setText(found.verdict if found else " ")
        if found:
            self._class.offer(result.labels, found.found.label)
            self.show_chart(found.chart())

    def begin(self) -> None:
        self._question.forget()
        self.invalidate()

    def _take_up(self, result: Result, case: Case) -> None:
        """Set the controls. While only a value changes, the last chart stays in sight."""
        before, self._shown = self._shown, (result, case)
        self.card.title.setText(f"Why {self.state.title_of(result)} answers so for {case.title}")
        self._restore.setEnabled(bool(case.changes))
        if before == self._shown:
            return
        self._notice.hide()
        if not before or before[0] is not result:
            self._columns = columns_read(result.table, result.recipe.preparation)
            self._attribute.offer([result.table.attributes[at].name for at in self._columns], 0)
            self._class.offer(result.labels, result.positive)
        if not before or (before[0], before[1].table, before[1].row) != (
            result,
            case.table,
            case.row,
        ):
            self._label = None
            self.say(f"Explaining {case.title}…")
        with QSignalBlocker(self._number):
            self._number.setMaximum(len(case.table))
            self._number.setValue(case.row + 1)
        self._offer_values()

    def _offer_values(self) -> None:
        if self._shown and self._columns:
            case, column = self._shown[1], self._columns[self._attribute.currentIndex()]
            attribute = case.table.attributes[column]
            with QSignalBlocker(self._value):
                self._value.offer(attribute.labels[:_MOST_OFFERED] * attribute.is_nominal, -1)
                self._value.setEditText(case.text(column))

    def _turn_to(self, number: int) -> None:
        if self._shown:
            result, case = self._shown
            self.state.explain(result, Case.answered(result, case.table, number - 1))

    def _choose_class(self, index: int) -> None:
        self._label = index
        self.invalidate()

    def _change(self) -> None:
        if not self._shown or not self._columns:
            return
        result, case = self._shown
        column = self._columns[self._attribute.currentIndex()]
        self._notice.hide()
        if self._value.currentText() == case.text(column):
            return
        try:
            changed = case.changed(column, self._value.currentText())
        except InputError as error:
            self._notice.say(error)
            return
        self.state.cases[result] = changed
        self.invalidate()

    def _undo_changes(self) -> None:
        if self._shown:
            result, case = self._shown
            self.state.explain(result, replace(case, changes={}))
