"""One editor for each type of setting."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDoubleSpinBox,
    QLineEdit,
    QListWidget,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from fitbench.engine.core.settings import Display, Settings
from fitbench.gui.widgets.basic import Choice, menu_text, tooltip
from fitbench.gui.widgets.dialogs import ask_to_open

Commit = Callable[[Any], None]
Offer = Callable[[str], Sequence[str]]
"""The names that a setting's `among` stands for just now."""


@dataclass(frozen=True)
class Editor:
    """A widget, and how to put a value in it."""

    widget: QWidget
    show: Callable[[Any], None]


def editor_for(
    kind: type[Settings], key: str, commit: Commit, offer: Offer | None = None
) -> Editor:
    """The editor that suits a setting's type. It calls `commit` with each value that is entered."""
    display, field = kind.displays()[key], kind.model_fields[key]
    if display.among and offer:
        pick = _several if get_origin(field.annotation) is tuple else _one
        editor = pick(display, partial(offer, display.among), commit)
    else:
        editor = _by_type(field, display, commit)
    editor.widget.setAccessibleName(display.label)
    editor.widget.setToolTip(tooltip(display.help))
    return editor


def _by_type(field: FieldInfo, display: Display, commit: Commit) -> Editor:
    types = get_args(field.annotation) or (field.annotation,)
    if display.choices:
        return _choice(display, type(None) in types, commit)
    if bool in types:
        box = QCheckBox(display.label)
        box.clicked.connect(lambda: commit(box.isChecked()))
        return Editor(box, box.setChecked)
    if int in types or float in types:
        return _number(field, display, float not in types, type(None) in types, commit)
    return _file(display, commit) if Path in types else _text(display, commit)


class NumberBox(QDoubleSpinBox):
    """Shows no idle zeros, takes 1e-4 or a decimal comma, and steps by a fitting amount."""

    def __init__(self, lowest: float, highest: float, whole: bool = False) -> None:
        super().__init__(decimals=0 if whole else 12)
        self.setKeyboardTracking(False)
        self.setRange(lowest, highest)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(68)

    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}"

    def valueFromText(self, text: str) -> float:
        if self.specialValueText() and text.strip() in ("", self.specialValueText()):
            return self.minimum()
        try:
            return float(text.replace(",", "." if self.decimals() else ""))
        except ValueError:
            return math.nan

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        within = self.minimum() <= self.valueFromText(text) <= self.maximum()
        state = QValidator.State.Acceptable if within else QValidator.State.Intermediate
        return state, text, position

    def fixup(self, text: str) -> str:
        value = self.valueFromText(text)
        nearest = min(max(value, self.minimum()), self.maximum())
        return text if math.isnan(value) else self.textFromValue(nearest)

    def stepBy(self, steps: int) -> None:
        size = abs(self.value()) * (1 if steps > 0 else 0.999) or 0.1
        step = min(10 ** math.floor(math.log10(size)), 1 if size < 100 else math.inf)
        self.setSingleStep(step if self.decimals() else 1)
        super().stepBy(steps)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():  # scrolling past a setting must not change it
            super().wheelEvent(event)
        else:
            event.ignore()


def _number(
    field: FieldInfo, display: Display, whole: bool, optional: bool, commit: Commit
) -> Editor:
    limits = {
        name: getattr(entry, name)
        for entry in field.metadata
        for name in ("ge", "gt", "le", "lt")
        if hasattr(entry, name)
    }
    least = 1 if whole else 1e-6
    lowest = limits.get("ge", limits.get("gt", -1e12) + least)
    highest = limits.get("le", limits.get("lt", 1e12 + least) - least)
    box = NumberBox(lowest - least * optional, highest, whole)
    box.setSpecialValueText(display.unset if optional else "")

    def edited(value: float) -> None:
        if optional and value == box.minimum():
            commit(None)
        else:
            commit(round(value) if whole else value)

    box.valueChanged.connect(edited)
    return Editor(box, lambda value: box.setValue(box.minimum() if value is None else value))


def _choice(display: Display, optional: bool, commit: Commit) -> Editor:
    choices = {**({None: display.unset} if optional else {}), **display.choices}
    values, box = list(choices), Choice(display.label)
    box.addItems(list(choices.values()))
    box.activated.connect(lambda index: commit(values[index]))
    return Editor(
        box, lambda value: box.setCurrentIndex(values.index(value) if value in values else -1)
    )


def _file(display: Display, commit: Commit) -> Editor:
    box = QPushButton()
    box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def choose() -> None:
        path = ask_to_open(box, display.label)
        if path:
            commit(path)

    box.clicked.connect(choose)
    return Editor(box, lambda path: box.setText(menu_text(path.name if path else display.unset)))


def _text(display: Display, commit: Commit) -> Editor:
    box = QLineEdit(placeholderText=display.unset)
    box.editingFinished.connect(lambda: commit(box.text() or (None if display.unset else "")))
    return Editor(box, lambda text: box.setText(text or ""))


def _one(display: Display, names: Callable[[], Sequence[str]], commit: Commit) -> Editor:
    box = Choice(display.label)
    box.setEditable(display.among == "values")
    box.setInsertPolicy(Choice.InsertPolicy.NoInsert)
    edited = box.editTextChanged if box.isEditable() else box.textActivated
    edited.connect(lambda text: commit(None if display.unset and text == display.unset else text))
    shown: list[str] = []

    def show(value: str | None) -> None:
        texts = [display.unset, *names()] if display.unset else list(names())
        if shown != texts:
            shown[:] = texts
            box.offer(texts, 0)
        if box.currentText() != (value or display.unset):
            box.setCurrentText(value or display.unset)

    return Editor(box, show)


def _several(display: Display, names: Callable[[], Sequence[str]], commit: Commit) -> Editor:
    box, on, off = QListWidget(), Qt.CheckState.Checked, Qt.CheckState.Unchecked
    box.setProperty("role", "field")
    box.setUniformItemSizes(True)
    shown: list[str] = []

    def ticked() -> tuple[str, ...]:
        return tuple(name for at, name in enumerate(shown) if box.item(at).checkState() == on)

    def show(values: tuple[str, ...]) -> None:
        if shown != list(names()):
            shown[:] = names()
            box.clear()
            box.addItems(shown)
        for at, name in enumerate(shown):
            box.item(at).setCheckState(on if name in values else off)

    box.itemChanged.connect(lambda: commit(ticked()))
    return Editor(box, show)
