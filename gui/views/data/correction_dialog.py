"""The dialog that corrects one cell."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from fitbench.engine.data.files.notes import quoted
from fitbench.engine.filters.edits import Edit, with_edit
from fitbench.gui.state import State
from fitbench.gui.views.data.step_dialog import StepDialog
from fitbench.gui.widgets.basic import STRETCH, label, row
from fitbench.gui.widgets.forms import field_label

_MOST_OFFERED = 2_000


class CorrectionDialog(StepDialog):
    """Asks for the value of a correction, and starts from the one that it has."""

    def __init__(self, parent: QWidget, state: State, start: Edit) -> None:
        super().__init__(parent, "Correct a cell")
        assert start.name is not None
        self._state, self._start = state, start
        self._value = QLineEdit(start.value)
        self._value.setAccessibleName("New value")
        self._value.setPlaceholderText("missing")
        self._value.selectAll()
        source = state.data.source
        attribute = source.attributes[source.index_of(start.name)]
        if attribute.is_nominal:
            completer = QCompleter(list(attribute.labels[:_MOST_OFFERED]), self)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            self._value.setCompleter(completer)
        held = "is missing" if start.was == "?" else f"is {quoted(start.was)}"
        text = (
            f"In row {start.row + 1:,} as read, {quoted(start.name)} {held}. The correction "
            "comes before every filter. The file itself is not changed."
        )
        line = row(field_label("New value"), (self._value, 1))
        self.fill(label(text, "muted", wrap=True), line, self.refusal, STRETCH)

    def accept(self) -> None:
        preparation = self._state.recipe.preparation
        edit = self._start.changed(value=self._value.text().strip())
        self.attempt(self._state, preparation.changed(edits=with_edit(preparation.edits, edit)))
