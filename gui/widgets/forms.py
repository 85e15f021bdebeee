"""Forms made from declared settings."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QFormLayout, QLabel, QWidget

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import Settings
from fitbench.gui.theme import fix_width
from fitbench.gui.widgets.basic import STRETCH, Choice, Notice, column, label, link, row, tooltip
from fitbench.gui.widgets.editors import Commit, Editor, Offer, editor_for

_NAME_WIDTH = 112


def field_label(text: str, width: int = _NAME_WIDTH) -> QLabel:
    """The name beside one setting's editor."""
    made = label(text, wrap=True)
    fix_width(made, width)
    return made


def heading(text: str, choice: QWidget) -> QBoxLayout:
    """The first line of one part of a form."""
    title = label(text, "title")
    fix_width(title, 72)
    return row(title, (choice, 1), gap=6)


class SettingsForm(QWidget):
    """Shows the settings that apply. `edited` fires for the user's changes alone."""

    edited = Signal(Settings)
    name_width = _NAME_WIDTH
    marks_changes = False  # settings that are not at their defaults are bold, and can be restored

    def __init__(self, settings: Settings, offer: Offer | None = None) -> None:
        super().__init__()
        self.settings = settings
        self.editors: dict[str, Editor] = {}
        self._names: dict[str, QWidget] = {}  # what shows each row's name; inner forms have none
        self._expanded = False
        self._rows = QFormLayout(horizontalSpacing=6, verticalSpacing=5)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._inner_forms = column(gap=6)
        for key in settings.displays():
            self._add_editor(key, offer)
        self._more = link("", self._toggle_advanced)
        self._restore = link("Defaults", self._restore_defaults, "Restore the default settings")
        self._refusal = Notice(narrow=True)
        links = row(self._more, STRETCH, self._restore, gap=0)
        self.setLayout(column(self._rows, links, self._refusal, self._inner_forms, gap=2))
        self.show_settings(settings)

    def inner_editor(self, key: str, commit: Commit) -> Editor | None:
        """For a setting that holds settings of its own: a form to go below the rows."""
        return None

    def show_settings(self, settings: Settings) -> None:
        """Put these values in the editors. They must be of the kind that the form was made for."""
        self.settings = settings
        has_folded = has_changed = False
        for key, display in settings.displays().items():
            editor, value = self.editors[key], getattr(settings, key)
            with QSignalBlocker(editor.widget):
                editor.show(value)
            is_changed = value != type(settings).model_fields[key].default
            has_changed |= is_changed
            if key not in self._names:
                continue
            applies = settings.applies(key)
            is_folded = display.advanced and not is_changed
            has_folded |= applies and is_folded
            self._rows.setRowVisible(editor.widget, applies and (self._expanded or not is_folded))
            if self.marks_changes:
                _embolden(self._names[key], is_changed)
        self._more.setVisible(has_folded)
        self._more.setText("Fewer settings" if self._expanded else "More settings")
        self._restore.setVisible(self.marks_changes and has_changed)

    def _add_editor(self, key: str, offer: Offer | None) -> None:
        commit = partial(self._commit, key)
        inner = self.inner_editor(key, commit)
        self.editors[key] = inner or editor_for(type(self.settings), key, commit, offer)
        widget = self.editors[key].widget
        if inner:
            self._inner_forms.addWidget(widget)
        elif isinstance(widget, QCheckBox):
            self._names[key] = widget
            self._rows.addRow(widget)
        else:
            self._names[key] = field_label(widget.accessibleName(), self.name_width)
            self._names[key].setToolTip(widget.toolTip())
            self._rows.addRow(self._names[key], widget)

    def _commit(self, key: str, value: Any) -> None:
        try:
            settings = self.settings.changed(**{key: value})
        except InputError as error:
            self._refusal.say(error)
            self.show_settings(self.settings)
        else:
            self._accept(settings)

    def _accept(self, settings: Settings) -> None:
        self._refusal.hide()
        self.show_settings(settings)
        self.edited.emit(settings)

    def _restore_defaults(self) -> None:
        self._accept(type(self.settings)())

    def _toggle_advanced(self) -> None:
        self._expanded = not self._expanded
        self.show_settings(self.settings)


def _embolden(widget: QWidget, is_bold: bool) -> None:
    style = "font-weight: 600;" if is_bold else ""
    if widget.styleSheet() != style:
        widget.setStyleSheet(style)


class ChoiceForm(QWidget):
    """One of several kinds of settings, or None if `off` names that. Each keeps its values."""

    edited = Signal(object)

    def __init__(
        self,
        name: str,
        kinds: Sequence[type[Settings]],
        off: str = "",
        choice: Choice | None = None,
    ) -> None:
        super().__init__()
        self._kinds: list[type[Settings] | None] = [None, *kinds] if off else [*kinds]
        self._forms: dict[type[Settings], SettingsForm] = {}
        self.choice = choice or Choice(name)
        self.choice.addItems([kind.title if kind else off for kind in self._kinds])
        for index, kind in enumerate(self._kinds):
            self.choice.setItemData(
                index, tooltip(getattr(kind, "help", "")), Qt.ItemDataRole.ToolTipRole
            )
        self.choice.activated.connect(self._choose)
        self.first_line = heading(name, self.choice)
        self._layout = column(self.first_line, gap=6)
        self.setLayout(self._layout)

    def new_form(self, settings: Settings) -> SettingsForm:
        """The form for one kind, made when that kind is first shown."""
        return SettingsForm(settings)

    def show_settings(self, settings: Settings | None) -> None:
        """Choose the kind of these settings, and show them in its form."""
        kind = None if settings is None else type(settings)
        self.choice.setCurrentIndex(self._kinds.index(kind))
        if settings is not None:
            self._form(settings).show_settings(settings)
        for each, form in self._forms.items():
            form.setVisible(each is kind and bool(each.displays()))

    def _form(self, settings: Settings) -> SettingsForm:
        kind = type(settings)
        if kind not in self._forms:
            self._forms[kind] = self.new_form(settings)
            self._forms[kind].edited.connect(self.edited)
            self._layout.addWidget(self._forms[kind])
            tab_in_order(self.choice, self._forms[kind])
        return self._forms[kind]

    def _choose(self, index: int) -> None:
        kind = self._kinds[index]
        settings: Settings | None = None
        if kind is not None:
            settings = self._forms[kind].settings if kind in self._forms else kind()
        self.show_settings(settings)
        self.edited.emit(settings)


def tab_in_order(previous: QWidget, added: QWidget) -> None:
    """Let Tab go from `previous` through a new part, which would else come last in the window."""
    for widget in added.findChildren(QWidget):
        takes_focus = widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        if takes_focus and not widget.focusProxy() and widget.window() is previous.window():
            QWidget.setTabOrder(previous, widget)
            previous = widget
