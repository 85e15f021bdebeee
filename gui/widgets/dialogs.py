"""Asking for a file, starting in the folder used last."""

import re
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QWidget

from fitbench.engine.data.files import SUFFIXES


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
