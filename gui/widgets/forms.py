"""Forms made from declared settings."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QLayout, QWidget

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import Settings
from fitbench.gui.widgets.basic import STRETCH, Choice, Notice, column, label, link, row, tooltip
from fitbench.gui.widgets.editors import Editor, Offer, editor_for


def field_label(text: str) -> QLabel:
    made = label(text, wrap=True)
    made.setFixedWidth(112)
    return made


def heading(text: str, choice: QWidget) -> QLayout:
    """The first line of one part of a form."""
    title = label(text, "title")
    title.setFixedWidth(72)
    return row(title, (choice, 1), gap=6)


class SettingsForm(QWidget):
    """Shows the settings that apply. `edited` fires for the user's changes alone."""

    edited = Signal(Settings)

    def __init__(self, settings: Settings, offer: Offer | None = None) -> None:
        super().__init__()
        self.settings, self.editors, self._expanded = settings, dict[str, Editor](), False
        self._rows = QFormLayout(horizontalSpacing=6, verticalSpacing=5)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for key in settings.displays():
            self._add_row(key, offer)
        self._more = link("", self._toggle_advanced)
        self._refusal = Notice(narrow=True)
        self.setLayout(column(self._rows, row(self._more, STRETCH), self._refusal, gap=2))
        self.show_settings(settings)

    def show_settings(self, settings: Settings) -> None:
        self.settings, has_advanced = settings, False
        for key, display in settings.displays().items():
            editor, value = self.editors[key], getattr(settings, key)
            with QSignalBlocker(editor.widget):
                editor.show(value)
            folded = display.advanced and value == type(settings).model_fields[key].default
            applies = settings.applies(key)
            has_advanced |= applies and folded
            self._rows.setRowVisible(editor.widget, applies and (self._expanded or not folded))
        self._more.setVisible(has_advanced)
        self._more.setText("Fewer settings" if self._expanded else "More settings")

    def _add_row(self, key: str, offer: Offer | None) -> None:
        self.editors[key] = editor_for(type(self.settings), key, partial(self._commit, key), offer)
        widget = self.editors[key].widget
        if isinstance(widget, QCheckBox):
            self._rows.addRow(widget)
            return
        name = field_label(widget.accessibleName())
        name.setToolTip(widget.toolTip())
        self._rows.addRow(name, widget)

    def _commit(self, key: str, value: Any) -> None:
        try:
            settings = self.settings.changed(**{key: value})
        except InputError as error:
            self._refusal.say(error)
            self.show_settings(self.settings)
        else:
            self._refusal.hide()
            self.show_settings(settings)
            self.edited.emit(settings)

    def _toggle_advanced(self) -> None:
        self._expanded = not self._expanded
        self.show_settings(self.settings)


class ChoiceForm(QWidget):
    """One of several kinds of settings, or None if `off` names that. Each keeps its values."""

    edited = Signal(object)

    def __init__(self, name: str, kinds: Sequence[type[Settings]], off: str = "") -> None:
        super().__init__()
        self._kinds: list[type[Settings] | None] = [*([None] if off else []), *kinds]
        self._forms: dict[type[Settings], SettingsForm] = {}
        self.choice = Choice(name)
        self.choice.addItems([kind.title if kind else off for kind in self._kinds])
        for index, kind in enumerate(self._kinds):
            self.choice.setItemData(
                index, tooltip(getattr(kind, "help", "")), Qt.ItemDataRole.ToolTipRole
            )
        self.choice.activated.connect(self._choose)
        self._layout = column(heading(name, self.choice), gap=6)
        self.setLayout(self._layout)

    def show_settings(self, settings: Settings | None) -> None:
        kind = None if settings is None else type(settings)
        self.choice.setCurrentIndex(self._kinds.index(kind))
        if settings is not None:
            self._form(settings).show_settings(settings)
        for each, form in self._forms.items():
            form.setVisible(each is kind and bool(each.displays()))

    def _form(self, settings: Settings) -> SettingsForm:
        if type(settings) not in self._forms:
            form = self._forms[type(settings)] = SettingsForm(settings)
            form.edited.connect(self.edited)
            self._layout.addWidget(form)
            previous: QWidget = self.choice
            for widget in form.findChildren(QWidget):  # else they would come last in the window
                takes_focus = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
                if takes_focus and not widget.focusProxy() and widget.window() is self.window():
                    QWidget.setTabOrder(previous, widget)
                    previous = widget
        return self._forms[type(settings)]

    def _choose(self, index: int) -> None:
        kind = self._kinds[index]
        settings = self._forms[kind].settings if kind in self._forms else kind() if kind else None
        self.show_settings(settings)
        self.edited.emit(settings)
