"""The main window: it only puts the parts together."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from fitbench.gui.databar import DataBar
from fitbench.gui.menus import Menus
from fitbench.gui.opening import Opener
from fitbench.gui.projects import Projects
from fitbench.gui.runs import RunList
from fitbench.gui.state import State
from fitbench.gui.status import StatusBar
from fitbench.gui.theme import THEMES, apply_theme
from fitbench.gui.views.base import Pages
from fitbench.gui.welcome import Welcome
from fitbench.gui.widgets.basic import Notice, column, panel, row
from fitbench.resources import resource

TABS = {
    "Preprocess": "fitbench.gui.tabs.preprocess:PreprocessTab",
    "Classify": "fitbench.gui.tabs.classify:ClassifyTab",
    "Evaluate": "fitbench.gui.tabs.evaluate:EvaluateTab",
}


class Window(QMainWindow):
    def __init__(self) -> None:
        apply_theme(str(QSettings().value("theme", THEMES[0])))
        super().__init__()
        state = self.state = State(self)
        self.status, self.error, self.note = StatusBar(state), Notice(), Notice("note")
        self.projects, recovery = Projects(self, state), Notice("note")
        self.opener = Opener(self, state, self.error, self.projects.open)
        self.may_close = False
        runs = RunList(state)
        self.tabs = Pages(state, TABS, "main")
        self.tabs.setCornerWidget(DataBar(state))
        self._pages = QStackedWidget()
        self._pages.addWidget(Welcome(self.opener))
        self._pages.addWidget(panel(row(runs, (self.tabs, 1))))
        self._menus = Menus(self, state, self.tabs, self.opener, self.projects)

        layout = column(recovery, self.error, self.note, (self._pages, 1), gap=4)
        layout.setContentsMargins(8, 0, 8, 0)
        self.setCentralWidget(panel(layout))
        self.setStatusBar(self.status)
        self.setWindowTitle("Fitbench")
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.setAcceptDrops(True)
        self.resize(1280, 800)
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

        state.tasks.failed.connect(self.show_error)
        state.noted.connect(lambda text: self.note.say(text, ("Dismiss", self.note.hide)))
        state.data_changed.connect(self._show_data)
        state.runs_changed.connect(self.error.hide)
        self.projects.changed.connect(self._show_title)
        self.projects.offer_recovery(recovery)

    def show_error(self, error: Exception) -> None:
        self.error.say(error, ("Dismiss", self.error.hide))

    def _show_data(self) -> None:
        self.error.hide()
        self.note.hide()
        self._pages.setCurrentIndex(1)

    def _show_title(self) -> None:
        if (table := self.state.table) is not None:
            name = self.projects.path.name if self.projects.path else table.name
            self.setWindowTitle(f"{name.replace('[*]', '')}[*] – Fitbench")
            self.setWindowModified(self.projects.has_unsaved_work)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        event.setAccepted(len(urls) == 1 and urls[0].isLocalFile())

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open(Path(event.mimeData().urls()[0].toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.projects.would_lose_work and not self.may_close:
            event.ignore()
            self.projects.when_safe(self._close_anyway)
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.projects.close()
        self.state.close()

    def _close_anyway(self) -> None:
        self.may_close = True
        self.close()
