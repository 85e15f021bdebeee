"""The main window: it only puts the parts together."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QTabWidget

from fitbench.engine.core.drafts import remove_stray_drafts
from fitbench.gui.databar import DataBar
from fitbench.gui.freshness import ChangedFileNotice
from fitbench.gui.menus import Menus
from fitbench.gui.opening import Opener, remember
from fitbench.gui.projects import Projects
from fitbench.gui.runs import RunList
from fitbench.gui.state import State
from fitbench.gui.status import StatusBar
from fitbench.gui.theme import THEMES, apply_theme
from fitbench.gui.welcome import Welcome
from fitbench.gui.widgets.basic import Notice, column, panel, row
from fitbench.gui.widgets.scrolling_page import ScrollingPage
from fitbench.resources import resource

if TYPE_CHECKING:
    from fitbench.engine.project.model_file import ExportedModel
    from fitbench.gui.model_page import ModelPage

TABS = {
    "Preprocess": "fitbench.gui.tabs.preprocess:PreprocessTab",
    "Classify": "fitbench.gui.tabs.classify:ClassifyTab",
    "Evaluate": "fitbench.gui.tabs.evaluate:EvaluateTab",
}


def opening_size(screen: QSize) -> QSize:
    """The window's first size, on a screen with this much room. Its title bar needs some too."""
    return QSize(1280, 800).boundedTo(screen - QSize(0, 40))


class Window(QMainWindow):
    """The welcome page until data is open, and then the list of runs beside the tabs.

    An open model file covers either.
    """

    def __init__(self) -> None:
        apply_theme(str(QSettings().value("theme", THEMES[0])))
        super().__init__()
        state = self.state = State(self)
        self.status, self.error, self.note = StatusBar(state), Notice(), Notice("note")
        self.projects, recovery = Projects(self, state), Notice("note")
        self.opener = Opener(self, state, self.error, self.projects.open, self._open_model)
        self._model_page: ModelPage | None = None
        self._no_backup = Notice()
        changed_file = ChangedFileNotice(state, self.opener.reload)
        self.may_close = False
        runs = RunList(state)
        self.tabs = QTabWidget()
        self.tabs.setObjectName("main")
        for title, name in TABS.items():
            self.tabs.addTab(ScrollingPage(state, name), title)
        self.tabs.setCornerWidget(DataBar(state, self.tabs))
        self._pages = QStackedWidget()
        self._pages.addWidget(Welcome(self.opener))
        self._pages.addWidget(panel(row(runs, (self.tabs, 1))))
        self._menus = Menus(self, state, self.tabs, self.opener, self.projects)

        layout = column(
            recovery, self._no_backup, changed_file, self.error, self.note, (self._pages, 1), gap=4
        )
        layout.setContentsMargins(8, 0, 8, 0)
        self.setCentralWidget(panel(layout))
        self.setStatusBar(self.status)
        self.setWindowTitle("Fitbench")
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.setAcceptDrops(True)
        self.resize(opening_size(self.screen().availableGeometry().size()))
        geometry = QSettings().value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)

        state.page_wanted.connect(self._show_tab)
        state.tasks.failed.connect(self.show_error)
        state.noted.connect(lambda text: self.note.say(text, ("Dismiss", self.note.hide)))
        state.data_changed.connect(self._show_data)
        state.runs_changed.connect(self.error.hide)
        state.page_wanted.connect(self._close_model)
        self.projects.changed.connect(self._show_title)
        self.projects.backups.trouble.connect(self._show_backup_trouble)
        self.projects.offer_recovery(recovery)
        state.tasks.compute(self, remove_stray_drafts, lambda _: None)

    def show_error(self, error: Exception) -> None:
        """Show a message above the tabs, until it is dismissed or the work moves on."""
        self.error.say(error, ("Dismiss", self.error.hide))

    def _show_data(self) -> None:
        self.error.hide()
        self.note.hide()
        self._close_model()

    def _open_model(self, path: Path) -> None:
        from fitbench.engine.project.model_file import open_model
        from fitbench.gui.model_page import ModelPage

        def show(exported: "ExportedModel") -> None:
            remember(path)
            self._show_data()
            self._model_page = ModelPage(self.state, path.name, exported, self._close_model)
            self._pages.setCurrentIndex(self._pages.addWidget(self._model_page))
            self._show_title()

        self.state.tasks.start(partial(open_model, path), show, owner=self.opener)

    def _close_model(self) -> None:
        if self._model_page is not None:
            self._pages.removeWidget(self._model_page)
            self._model_page.discard()
            self._model_page = None
            self._show_title()
        self._pages.setCurrentIndex(0 if self.state.table is None else 1)

    def _show_tab(self, title: str) -> None:
        if title in TABS:
            self.tabs.setCurrentIndex(list(TABS).index(title))

    def _show_backup_trouble(self, reason: str) -> None:
        if reason:
            text = f"No backup was made, so a crash would lose your unsaved work. {reason}"
            self._no_backup.say(text, ("Save project", self.projects.save))
        else:
            self._no_backup.hide()

    def _show_title(self) -> None:
        table = self.state.table
        if table is None:
            self.setWindowModified(False)
            model = self._model_page
            self.setWindowTitle(f"{model.name} – Fitbench" if model else "Fitbench")
            return
        name = self.projects.path.name if self.projects.path else table.name
        self.setWindowTitle(f"{name.replace('[*]', '')}[*] – Fitbench")
        self.setWindowModified(self.projects.has_unsaved_work)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        event.setAccepted(len(urls) == 1 and urls[0].isLocalFile())

    def dropEvent(self, event: QDropEvent) -> None:
        path = Path(event.mimeData().urls()[0].toLocalFile())
        if self._model_page is not None and self.opener.is_data(path):
            self._model_page.apply_to(path)
        else:
            self.opener.open(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.projects.would_lose_work and not self.may_close:
            event.ignore()
            self.projects.when_safe(self._close_anyway)
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.projects.backups.discard()
        self.state.close()

    def _close_anyway(self) -> None:
        self.may_close = True
        self.close()
