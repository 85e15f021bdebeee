"""The menu bar."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QMenu, QMessageBox

from fitbench.datasets import SUMMARIES, dataset
from fitbench.engine.saving import write_text
from fitbench.gui.opening import recent_files
from fitbench.gui.theme import THEMES, apply_theme
from fitbench.gui.views.report import export_report
from fitbench.gui.widgets.basic import menu_text
from fitbench.gui.widgets.dialogs import ask_to_save

if TYPE_CHECKING:
    from fitbench.gui.window import Window

Key = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window, self._state = window, window.state
        self._need_data: list[QAction] = []
        self._need_a_run: list[QAction] = []
        self._file(self._menu("&File"))
        self._edit(self._menu("&Edit"))
        self._run(self._menu("&Run"))
        self._view(self._menu("&View"))
        _add(self._menu("&Help"), "&About Fitbench", self._about)
        self._state.data_changed.connect(self._enable)
        self._state.selection_changed.connect(self._enable)
        self._enable()

    def _menu(self, title: str) -> QMenu:
        menu = QMenu(title, self._window, toolTipsVisible=True)
        self._window.menuBar().addMenu(menu)
        return menu

    def _enable(self) -> None:
        for actions, needed, reason in (
            (self._need_data, self._state.table, "Open some data first"),
            (self._need_a_run, self._state.selected, "Start a run first"),
        ):
            for action in actions:
                action.setEnabled(needed is not None)
                action.setToolTip(reason if needed is None else "")

    def _file(self, menu: QMenu) -> None:
        opener = self._window.opener
        _add(menu, "&Open…", opener.choose, Key.Open)
        recent, bundled = menu.addMenu("Open &recent"), menu.addMenu("Open &bundled data")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        for name in SUMMARIES:
            _add(bundled, name, partial(opener.open, dataset(name)))
        menu.addSeparator()
        self._need_a_run += [
            _add(menu, "&Export report…", self._export_selected, "Ctrl+E"),
            _add(menu, "Export &all reports…", self._export_all),
            _add(menu, "Export the run's re&cipe…", self._export_recipe),
        ]
        menu.addSeparator()
        _add(menu, "&Quit", self._window.close, "Ctrl+Q")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            _add(menu, menu_text(str(path)), partial(self._window.opener.open, path))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    def _export_selected(self) -> None:
        assert self._state.selected
        export_report(self._window, self._state, [self._state.selected])

    def _export_all(self) -> None:
        export_report(self._window, self._state, list(self._state.runs))

    def _export_recipe(self) -> None:
        assert self._state.selected
        recipe = self._state.selected.recipe
        if path := ask_to_save(self._window, "Export recipe", recipe.name, {".json": "Recipe"}):
            write_text(path, recipe.model_dump_json(indent=2) + "\n")

    def _edit(self, menu: QMenu) -> None:
        history = self._state.history
        undo, redo = history.createUndoAction(menu), history.createRedoAction(menu)
        undo.setShortcuts(Key.Undo)
        redo.setShortcuts(Key.Redo)
        menu.addActions([undo, redo])

    def _run(self, menu: QMenu) -> None:
        self._need_data.append(_add(menu, "&Start", self._start, "Ctrl+Return", "Ctrl+Enter"))
        _add(menu, "&Cancel", self._window.status.cancel, "Esc")

    def _start(self) -> None:
        if isinstance(typing_in := self._window.focusWidget(), QAbstractSpinBox):
            typing_in.interpretText()
        if self._window.tabs.currentIndex() == 0:
            self._state.page_wanted.emit("Classify")
        self._state.start()

    def _view(self, menu: QMenu) -> None:
        tabs = self._window.tabs
        for index in range(tabs.count()):
            show = partial(tabs.setCurrentIndex, index)
            self._need_data.append(_add(menu, tabs.tabText(index), show, f"Ctrl+{index + 1}"))
        menu.addSeparator()
        themes = QActionGroup(menu)
        for theme in THEMES:
            action = themes.addAction(_add(menu, f"{theme} theme", partial(_set_theme, theme)))
            action.setCheckable(True)
            action.setChecked(theme == QSettings().value("theme", THEMES[0]))

    def _about(self) -> None:
        text = f"Fitbench {version('fitbench')}\nA workbench for classification. MIT licence."
        QMessageBox.about(self._window, "About Fitbench", text)


def _add(menu: QMenu, text: str, act: Callable[[], object], *keys: str | Key) -> QAction:
    action = menu.addAction(text)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.triggered.connect(lambda: act())
    return action


def _set_theme(theme: str) -> None:
    QSettings().setValue("theme", theme)
    apply_theme(theme)
