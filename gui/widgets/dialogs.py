"""Dialogs. Those that ask for a file start in the folder used last."""

import re
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QWidget

from fitbench.engine.data.files import SUFFIXES
from fitbench.gui.widgets.basic import Part, column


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
        self.setLayout(column(*parts, self.buttons, gap=10, margin=14))

    def allow(self, unless: str = "") -> None:
        self._action.setEnabled(not unless)
        self._action.setToolTip(unless)


def _ask(dialog: QFileDialog) -> Path | None:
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
    """`kinds` is a filter such as "Recipes (*.json)"; by default, data files."""
    kinds = kinds or f"Data files ({' '.join('*' + suffix for suffix in SUFFIXES)})"
    dialog = _dialog(parent, title, [kinds, "All files (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _ask(dialog)


def ask_to_save(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """`kinds` maps suffixes to their names. A name typed without one gets the chosen kind's."""
    suffixes = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    dialog = _dialog(parent, title, list(suffixes))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(kinds)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(re.sub(r"\W+", "-", name).strip("-").lower())
    return _ask(dialog)
