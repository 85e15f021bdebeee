"""Starting the program."""

import gc
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Thread
from types import TracebackType

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from fitbench.engine.cli.names import data_file
from fitbench.engine.core.drafts import private_folder
from fitbench.engine.core.errors import InputError
from fitbench.engine.result import current_versions
from fitbench.gui.tabs.evaluate import PAGES
from fitbench.gui.window import TABS, Window


def launch(path: str | None = None) -> int:
    """Open the window, with this file if one is named, and give the exit status once it closes."""
    window = start()
    if path:
        window.opener.open(Path(data_file(path)))
    return QApplication.exec()


def start() -> Window:
    """Set Qt up, and show the window."""
    application = QApplication(sys.argv[:1])
    application.setOrganizationName("Fitbench")
    application.setApplicationName("Fitbench")
    application.setStyle("Fusion")
    window = Window()
    sys.excepthook = partial(show_fault, window)
    sys.setswitchinterval(0.001)  # a busy task must not keep the window waiting for Python's lock
    collect_garbage_in_this_thread(application)
    window.show()
    QTimer.singleShot(50, window, partial(_get_ready, window))  # once the window is painted
    return window


def _get_ready(window: Window) -> None:
    """While the user finds a file, start the workers and load what the views need."""
    names = *TABS.values(), *(page.name for page in PAGES)
    pages = [name.partition(":")[0] for name in names]
    libraries = "fitbench.engine.data.files.sheets", "scipy.special", "fitbench.engine.project"
    Thread(target=lambda: [*map(import_module, (*pages, *libraries))], daemon=True).start()
    window.state.workers.warm_up(window.state.recipe.warm_up)


def collect_garbage_in_this_thread(application: QApplication) -> None:
    """Python would otherwise free Qt's objects from a task's thread, which crashes."""

    def collect() -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), (700, 10, 10), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else int(due[1]))

    gc.disable()
    timer = QTimer(application, interval=500)
    timer.timeout.connect(collect)
    timer.start()


def show_fault(
    window: Window, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Show an error that nothing caught. One that is no fault of the input is logged too."""
    if isinstance(error, InputError):
        window.show_error(error)
        return
    details = "".join(traceback.format_exception(error))
    text = "Fitbench met an unexpected error. Your data and runs are unchanged."
    with suppress(OSError):
        log = private_folder() / "errors.log"
        with log.open("a", encoding="utf-8") as file:
            file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}, {current_versions()}\n{details}\n")
        text += f"\n\nThe details are in {log}."
    if window.findChild(QMessageBox, "fault"):
        return  # an error in painting comes again and again
    box = QMessageBox(
        QMessageBox.Icon.Warning, "Fitbench", text, parent=window, detailedText=details
    )
    box.setObjectName("fault")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.addButton(QMessageBox.StandardButton.Close)
    copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
