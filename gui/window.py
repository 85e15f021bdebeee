"""The main window: it only puts the parts together."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from fitbench.gui.databar import DataBar
from fitbench.gui.menus import Menus
from fitbench.gui.opening import Opener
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
        self.state = State(self)
        self.opener = Opener(self, self.state)
        self.status, self.error = StatusBar(self.state), Notice()
        runs = RunList(self.state)
        self.tabs = Pages(self.state, TABS, "main")
        self.tabs.setCornerWidget(DataBar(self.state))
        self._pages = QStackedWidget()
        self._pages.addWidget(Welcome(self.opener))
        self._pages.addWidget(panel(row(runs, (self.tabs, 1))))
        self._menus = Menus(self)

        layout = column(self.error, (self._pages, 1))
        layout.setContentsMargins(8, 0, 8, 0)
        self.setCentralWidget(panel(layout))
        self.setStatusBar(self.status)
        self.setWindowTitle("Fitbench")
        self.setWindowIcon(QIcon(str(resource("icon.svg"))))
        self.setAcceptDrops(True)
        self.resize(1280, 800)
        if isinstance(geometry := QSettings().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

        self.state.tasks.failed.connect(self.show_error)
        self.state.data_changed.connect(self._show_data)
        self.state.runs_changed.connect(self.error.hide)

    def show_error(self, error: Exception) -> None:
        self.error.say(error, ("Dismiss", self.error.hide))

    def _show_data(self) -> None:
        assert self.state.table is not None
        self.error.hide()
        self.setWindowTitle(f"{self.state.table.name} – Fitbench")
        self._pages.setCurrentIndex(1)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        urls = event.mimeData().urls()
        event.setAccepted(len(urls) == 1 and urls[0].isLocalFile())

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open(Path(event.mimeData().urls()[0].toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        QSettings().setValue("geometry", self.saveGeometry())
        self.state.close()
