"""A line for a formula, which completes names as they are typed."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit

from fitbench.engine.filters.formulas.operations import FUNCTIONS
from fitbench.engine.filters.formulas.tokens import as_typed

_NAME_START = re.compile(r"\[|(?<![\w\[])[^\W\d]")
_MOST_OFFERED = 50


class FormulaLine(QLineEdit):
    """Offers the attributes and functions that start with what is typed. Enter or Tab takes one."""

    def __init__(self, text: str, names: Sequence[str]) -> None:
        super().__init__(text)
        self.setAccessibleName("Formula")
        self._insertions = {name: as_typed(name) for name in names}
        self._insertions |= {each.usage: f"{name}(" for name, each in FUNCTIONS.items()}
        self._start = 0  # of the text that a completion replaces
        self._offers = QStringListModel(self)
        self.names = QCompleter(self._offers, self)
        self.names.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.names.setWidget(self)
        self.names.activated.connect(self._insert)
        self.textEdited.connect(self._offer)

    def event(self, event: QEvent) -> bool:
        is_tab = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Tab
        popup = self.names.popup() if is_tab else None
        if popup is not None and popup.isVisible():
            event.ignore()  # the completer then takes it, and the focus stays
            return False
        return super().event(event)

    def _offer(self) -> None:
        offers, popup = self._completions(self.text()[: self.cursorPosition()]), self.names.popup()
        assert popup is not None
        self._offers.setStringList(offers[:_MOST_OFFERED])
        if offers:
            self.names.complete()
            popup.setCurrentIndex(self.names.completionModel().index(0, 0))
        else:
            popup.hide()

    def _completions(self, typed: str) -> list[str]:
        """A name may hold spaces and signs, so the longest ending that starts one counts."""
        if typed.count('"') % 2:
            return []
        for found in _NAME_START.finditer(typed, max(len(typed) - 80, 0)):
            self._start = found.start()
            start = typed[self._start :].removeprefix("[").lower()
            offers = [name for name in self._insertions if name.lower().startswith(start)]
            if offers:
                is_whole = found[0] != "[" and start in map(str.lower, offers)
                return [] if is_whole or start in ("and", "or", "not") else offers
        return []

    def _insert(self, offer: str) -> None:
        self.setSelection(self._start, self.cursorPosition() - self._start)
        self.insert(self._insertions[offer])
        self._offer()
