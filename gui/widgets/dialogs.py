"""Dialogs. Those that ask for a file start in the folder used last."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QWidget

from fitbench.engine.data.files import SUFFIXES
from fitbench.gui.widgets.basic import Part, column

TABLE_KINDS = {".csv": "CSV", ".xlsx": "Excel workbook"}

Answer = tuple[str, Callable[[], object]]
"""A button's text, and what it does."""


class Dialog(QDialog):
    """With one action and Cancel; or, without an action, only Close."""

    def __init__(self, parent: QWidget, title: str, action: str = "") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        kinds = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(kinds.Ok | kinds.Cancel if action else kinds.Close)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        if action:
            self._action = self.buttons.button(kinds.Ok)
            self._action.setText(action)
            self._action.setProperty("role", "primary")

    def fill(self, *parts: Part) -> None:
        """Lay these parts out in a column, above the buttons."""
        self.setLayout(column(*parts, self.buttons, gap=10, margin=14))

    def allow(self, unless: str = "") -> None:
        """Enable the action, or disable it with the reason `unless`."""
        self._action.setEnabled(not unless)
        self._action.setToolTip(unless)


def ask(parent: QWidget, title: str, question: str, safe: Answer, risky: Answer) -> None:
    """Put a question with two answers and Cancel. Enter gives the safe answer."""
    box = QMessageBox(QMessageBox.Icon.Question, title, question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    roles = QMessageBox.ButtonRole
    safe_button = box.addButton(safe[0], roles.AcceptRole)
    risky_button = box.addButton(risky[0], roles.DestructiveRole)
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(safe_button)
    # An answer may open another dialog, so it waits until this one has gone.
    safe_button.clicked.connect(lambda: QTimer.singleShot(0, parent, safe[1]))
    risky_button.clicked.connect(lambda: QTimer.singleShot(0, parent, risky[1]))
    box.open()


def _chosen_file(dialog: QFileDialog) -> Path | None:
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        return None
    path = Path(dialog.selectedFiles()[0])
    QSettings().setValue("folder", str(path.parent))
    return path


def _dialog(parent: QWidget, title: str, filters: list[str]) -> QFileDialog:
    return QFileDialog(parent, title, str(QSettings().value("folder", "")), ";;".join(filters))


def ask_to_open(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    """The file to open, or None. `kinds` is a filter such as "Recipes (*.json)"."""
    kinds = kinds or f"Data files ({' '.join('*' + suffix for suffix in SUFFIXES)})"
    dialog = _dialog(parent, title, [kinds, "All files (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen_file(dialog)


def ask_to_save(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """The file to write, or None.

    `kinds` maps suffixes to their names. A name typed without one gets the chosen kind's.
    """
    suffixes = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    dialog = _dialog(parent, title, list(suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(re.sub(r"\W+", "-", name).strip("-").lower())
    return _chosen_file(dialog)
