"""Opening a data file. Until it has loaded whole, the window keeps what it had."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from fitbench.datasets import SUMMARIES, dataset
from fitbench.engine.data.files import read_table
from fitbench.engine.data.preparation import Preparation
from fitbench.engine.data.table import Table
from fitbench.engine.progress import Progress
from fitbench.gui.state import State
from fitbench.gui.widgets.dialogs import ask_to_open


def recent_files() -> list[Path]:
    names = str(QSettings().value("recent", "")).splitlines()
    return [path for path in map(Path, names) if path.is_file()]


def _remember(path: Path) -> None:
    if path not in map(dataset, SUMMARIES):
        paths = list(dict.fromkeys([path.resolve(), *recent_files()]))
        QSettings().setValue("recent", "\n".join(map(str, paths[:10])))


class Opener:
    def __init__(self, window: QWidget, state: State) -> None:
        self._window, self._state = window, state
        self.open_project: Callable[[Path], None] = lambda path: None

    def import_options(self) -> None:
        pass

    def save_data(self) -> None:
        pass

    def choose(self) -> None:
        if path := ask_to_open(self._window, "Open data"):
            self.open(path)

    def open(self, path: Path) -> None:
        if path.suffix.lower() == ".fitbench":
            _remember(path)
            self.open_project(path)
            return

        def read(progress: Progress) -> tuple[Table, Preparation, Table]:
            source = read_table(path, progress=progress)
            return source, Preparation(), Preparation().apply(source)

        def show(data: tuple[Table, Preparation, Table]) -> None:
            _remember(path)
            self._state.set_data(*data)

        self._state.tasks.start(read, show, owner=self)
