"""Pasting a scheme that was copied from Weka."""

from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from fitbench.engine.core.errors import InputError
from fitbench.engine.recipe import Recipe
from fitbench.engine.weka.translation import with_scheme
from fitbench.gui.state import State
from fitbench.gui.theme import colour
from fitbench.gui.widgets.basic import Notice, label
from fitbench.gui.widgets.dialogs import Dialog

_HOW = (
    "In Weka, right-click the classifier and choose “Copy configuration to clipboard”. "
    "Short names will do too, as in J48 -C 0.1 -M 5."
)


class SchemeDialog(Dialog):
    """Says what the scheme comes to while it is typed, before anything is changed."""

    def __init__(self, parent: QWidget, state: State) -> None:
        super().__init__(parent, "Paste a scheme from Weka", "Use this scheme")
        self._state = state
        self._recipe: Recipe | None = None
        self._text = QPlainTextEdit(tabChangesFocus=True)
        self._text.setAccessibleName("Scheme")
        self._text.setStyleSheet(
            f"QPlainTextEdit {{ border: 1px solid {colour('outline').name()} }}"
        )
        self._outcome = label(wrap=True)
        self._notes, self._problem = Notice("note"), Notice()
        how = label(_HOW, "muted", wrap=True)
        self.fill(how, (self._text, 1), self._outcome, self._notes, self._problem)
        self.resize(560, 340)
        self._text.textChanged.connect(self._translate)
        self.accepted.connect(self._use)
        self.finished.connect(lambda: state.tasks.forget(self))
        copied = QGuiApplication.clipboard().text()
        self._text.setPlainText(copied if "weka." in copied else "")
        self._text.selectAll()
        self._translate()

    def _translate(self) -> None:
        text, source = self._text.toPlainText(), self._state.data.source
        self.allow(unless="Paste a scheme first.")
        if text.strip():
            work = partial(with_scheme, self._state.recipe, text, lambda: source)
            self._state.tasks.compute(self, work, self._show, self._refuse)
        else:
            self._state.tasks.forget(self)
            self._refuse("")

    def _show(self, translated: tuple[Recipe, list[str]]) -> None:
        self._recipe, notes = translated
        old = self._state.recipe.preparation.filters
        added = [each.title for each in self._recipe.preparation.filters if each not in old]
        filters = f" Filters added in Preprocess: {', '.join(added)}." if added else ""
        self._outcome.setText(f"In Fitbench: {self._recipe.name}.{filters}")
        self._notes.say("\n".join(notes))
        self._problem.hide()
        self.allow()

    def _refuse(self, error: InputError | str) -> None:
        self._outcome.clear()
        self._notes.hide()
        self._problem.say(error)

    def _use(self) -> None:
        state, recipe = self._state, self._recipe
        assert recipe is not None
        learning = {key: value for key, value in recipe if key != "preparation"}
        take = partial(state.edit_recipe, **learning)
        if recipe.preparation == state.recipe.preparation:
            take()
        else:
            state.prepare("Paste a scheme from Weka", recipe.preparation, then=take)
