"""The menu bar."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction, QActionGroup, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QInputDialog, QMainWindow, QMenu, QTabWidget

from fitbench.datasets import SUMMARIES, dataset
from fitbench.engine.core.saving import write_text
from fitbench.engine.studies.examples import examples
from fitbench.gui.best_model import find_best_model
from fitbench.gui.examples import open_example
from fitbench.gui.handing_over import export_model
from fitbench.gui.help import Manual, show_about
from fitbench.gui.opening import Opener, recent_files
from fitbench.gui.projects import Projects
from fitbench.gui.state import State
from fitbench.gui.tabs.evaluate import VIEWS
from fitbench.gui.theme import TEXT_SIZES, THEMES, apply_theme, text_size
from fitbench.gui.views.report import export_report
from fitbench.gui.widgets.basic import menu_text, tooltip
from fitbench.gui.widgets.dialogs import ask_to_save

Key = QKeySequence.StandardKey


class Menus:
    """Fills a window's menu bar, and greys out the entries that cannot be used yet."""

    def __init__(
        self,
        window: QMainWindow,
        state: State,
        tabs: QTabWidget,
        opener: Opener,
        projects: Projects,
    ) -> None:
        self._window, self._state, self._tabs = window, state, tabs
        self._opener, self._projects = opener, projects
        self._need_data: list[QAction] = []
        self._need_a_run: list[QAction] = []
        self._file(self._menu("&File"))
        self._edit(self._menu("&Edit"))
        self._run(self._menu("&Run"))
        slides = self._menu("E&xamples")
        slides.aboutToShow.connect(partial(self._list_examples, slides))
        self._view(self._menu("&View"))
        manual = self._menu("&Help")
        _add(manual, "&Manual", lambda: Manual(window).show(), Key.HelpContents)
        _add(manual, "&About Fitbench", partial(show_about, window))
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
        opener = self._opener
        self._need_data.append(_add(menu, "&New", self._projects.new, Key.New))
        _add(menu, "&Open…", opener.choose, Key.Open)
        recent, bundled = menu.addMenu("Open &recent"), menu.addMenu("Open &bundled data")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        for name in SUMMARIES:
            _add(bundled, name, partial(opener.open, dataset(name)))
        self._need_data.append(_add(menu, "Re&load", opener.reload, "F5"))
        self._need_data.append(_add(menu, "&Import options…", opener.import_options))
        menu.addSeparator()
        projects = self._projects
        self._need_data += [
            _add(menu, "&Save project", projects.save, Key.Save),
            _add(menu, "Save &project as…", projects.save_as, "Ctrl+Shift+S"),
            _add(menu, "Save &data as…", opener.save_data),
        ]
        menu.addSeparator()
        self._need_a_run += [
            _add(menu, "&Export report…", self._export_selected, "Ctrl+E"),
            _add(menu, "Export &all reports…", self._export_all),
            _add(menu, "Export mode&l…", partial(export_model, self._window, self._state)),
            _add(menu, "Export the run's re&cipe…", self._export_recipe),
            _add(menu, "Copy the run's co&mmand", self._copy_command),
        ]
        menu.addSeparator()
        _add(menu, "&Quit", self._window.close, "Ctrl+Q")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            _add(menu, menu_text(str(path)), partial(self._opener.open, path))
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
        path = ask_to_save(self._window, "Export recipe", recipe.name, {".json": "Recipe"})
        if path:
            write_text(path, recipe.model_dump_json(indent=2) + "\n")

    def _copy_command(self) -> None:
        from fitbench.engine.cli.repeating import command_for

        assert self._state.selected
        QGuiApplication.clipboard().setText(command_for(self._state.selected))
        self._state.told.emit("Copied the command that repeats this run")

    def _list_examples(self, menu: QMenu) -> None:
        for example in examples() if menu.isEmpty() else ():
            action = _add(menu, example.name, partial(open_example, self._state, example))
            action.setToolTip(tooltip(example.text))

    def _choose_cluster(self) -> None:
        question = (
            "A Dask scheduler's address, such as tcp://10.0.0.5:8786. Your data goes to that "
            "cluster.\nLeave it empty to work on this machine."
        )
        # The last address is only offered: the data may be other data by now.
        offered = self._state.cluster_address or str(QSettings().value("cluster", ""))
        typed, given = QInputDialog.getText(self._window, "Other computers", question, text=offered)
        if given:
            QSettings().setValue("cluster", typed.strip())
            self._state.use_cluster(typed.strip())

    def _edit(self, menu: QMenu) -> None:
        history = self._state.history
        undo, redo = history.createUndoAction(menu), history.createRedoAction(menu)
        undo.setShortcuts(Key.Undo)
        redo.setShortcuts(Key.Redo)
        menu.addActions([undo, redo])

    def _run(self, menu: QMenu) -> None:
        self._need_data.append(_add(menu, "&Start", self._start, "Ctrl+Return", "Ctrl+Enter"))
        find = partial(find_best_model, self._state)
        self._need_data.append(_add(menu, "&Find the best model", find, "Ctrl+B"))
        _add(menu, "&Cancel", self._state.cancel, "Esc")
        menu.addSeparator()
        _add(menu, "Use other com&puters…", self._choose_cluster)

    def _start(self) -> None:
        typing_in = self._window.focusWidget()
        if isinstance(typing_in, QAbstractSpinBox):
            typing_in.interpretText()
        if self._tabs.currentIndex() == 0:
            self._state.page_wanted.emit("Classify")
        self._state.start()

    def _view(self, menu: QMenu) -> None:
        tabs = self._tabs
        for index in range(tabs.count()):
            show = partial(tabs.setCurrentIndex, index)
            self._need_data.append(_add(menu, tabs.tabText(index), show, f"Ctrl+{index + 1}"))
        pages = menu.addMenu("&Go to")
        pages.setToolTipsVisible(True)
        pages.aboutToShow.connect(partial(self._list_pages, pages))
        self._need_data.append(pages.menuAction())
        menu.addSeparator()
        _add(menu, "&Larger text", partial(self._step_text, 1), "Ctrl++", "Ctrl+=")
        _add(menu, "&Smaller text", partial(self._step_text, -1), "Ctrl+-")
        _add(menu, "&Usual text size", partial(self._set_text_size, 100), "Ctrl+0")
        menu.addSeparator()
        themes = QActionGroup(menu)
        for theme in THEMES:
            action = themes.addAction(_add(menu, f"{theme} theme", partial(_set_theme, theme)))
            action.setCheckable(True)
            action.setChecked(theme == QSettings().value("theme", THEMES[0]))

    def _list_pages(self, menu: QMenu) -> None:
        """Every page of Evaluate, so that one which is tucked away or absent can be found."""
        menu.clear()
        for title, pages in VIEWS.items():
            for page in pages:
                path = dict.fromkeys(filter(None, (title, page.title)))
                action = _add(menu, " → ".join(path), partial(self._state.show_page, page.title))
                if not page.is_offered(self._state.selected):
                    action.setEnabled(False)
                    action.setToolTip(f"Select {page.needs} first")

    def _step_text(self, steps: int) -> None:
        place = TEXT_SIZES.index(text_size()) + steps
        if 0 <= place < len(TEXT_SIZES):
            self._set_text_size(TEXT_SIZES[place])

    def _set_text_size(self, size: int) -> None:
        QSettings().setValue("text size", size)
        apply_theme(str(QSettings().value("theme", THEMES[0])))
        self._state.told.emit(f"Text size {size}%")


def _add(menu: QMenu, text: str, act: Callable[[], object], *keys: str | Key) -> QAction:
    action = menu.addAction(text)
    action.setShortcuts([QKeySequence(key) for key in keys])
    action.triggered.connect(lambda: act())
    return action


def _set_theme(theme: str) -> None:
    QSettings().setValue("theme", theme)
    apply_theme(theme)
