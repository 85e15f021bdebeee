"""Opening and saving data files. Until one has loaded whole, the window keeps what it had."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from fitbench.datasets import SUMMARIES, dataset
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress
from fitbench.engine.data.files import (
    PROJECT_SUFFIX,
    SUFFIXES,
    ReadOptions,
    read_table,
    write_table,
)
from fitbench.engine.data.table import Table
from fitbench.engine.filters.preparation import Preparation
from fitbench.gui.importing import ImportDialog, answers_to, options_of
from fitbench.gui.state import State
from fitbench.gui.widgets.basic import Notice
from fitbench.gui.widgets.dialogs import ask_to_open, ask_to_save


def recent_files() -> list[Path]:
    names = str(QSettings().value("recent", "")).splitlines()
    return [path for path in map(Path, names) if path.is_file()]


def remember(path: Path) -> None:
    if path not in map(dataset, SUMMARIES):
        paths = list(dict.fromkeys([path.resolve(), *recent_files()]))
        QSettings().setValue("recent", "\n".join(map(str, paths[:10])))


def save_table(
    parent: QWidget, state: State, name: str, make: Callable[[], Table], *remarks: str
) -> None:
    if path := ask_to_save(parent, "Save data", name, {".arff": "ARFF", ".csv": "CSV"}):
        state.tasks.start(
            lambda progress: write_table(make(), path, progress),
            lambda lost: (state.noted if lost or remarks else state.told).emit(
                " ".join([f"Saved {path.name}.", *remarks, *lost])
            ),
        )


class Opener:
    def __init__(
        self, window: QWidget, state: State, error: Notice, open_project: Callable[[Path], None]
    ) -> None:
        self._window, self._state, self._error = window, state, error
        self._open_project = open_project
        state.import_options_wanted.connect(self.import_options)

    def choose(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, PROJECT_SUFFIX))
        if path := ask_to_open(self._window, "Open", f"Data and projects ({patterns})"):
            self.open(path)

    def open(self, path: Path, options: ReadOptions | None = None) -> None:
        if path.suffix.lower() == PROJECT_SUFFIX:
            self._open_project(path)
            return
        chosen, path = options or ReadOptions(), path.absolute()

        def refuse(error: InputError) -> None:
            offers = answers_to(error, chosen, partial(self.open, path))
            if path.is_file():
                offers.append(("Import options…", partial(self._ask, path, chosen)))
            self._error.say(error, *offers, ("Dismiss", self._error.hide))

        self._take(path, partial(read_table, path, chosen), refuse)

    def import_options(self) -> None:
        if (source := self._state.source) is not None:
            self._ask(Path(source.reading.path), options_of(source))

    def save_data(self) -> None:
        """Without the filters that learn: fitted on all rows, they would leak into later tests."""
        table = self._state.table
        assert table is not None
        learns = any(each.learns for each in self._state.recipe.preparation.filters)
        remarks = ["Filters that run in each fold were not applied, as they would leak."] * learns
        save_table(self._window, self._state, f"{table.name} prepared", lambda: table, *remarks)

    def _ask(self, path: Path, options: ReadOptions) -> None:
        def take() -> None:
            table, source = dialog.table, self._state.source
            assert table is not None
            is_again = source is not None and source.reading.path == table.reading.path
            self._take(
                path, lambda _: table, None, self._state.recipe.preparation if is_again else None
            )

        dialog = ImportDialog(self._window, self._state.tasks, path, options)
        dialog.accepted.connect(take)
        dialog.open()

    def _take(
        self,
        path: Path,
        read: Callable[[Progress], Table],
        failed: Callable[[InputError], None] | None,
        earlier: Preparation | None = None,
    ) -> None:
        """A file that is read again keeps its filters and roles, if they still fit it."""

        def work(progress: Progress) -> tuple[Table, Preparation, Table]:
            source = read(progress)
            if earlier:
                with suppress(InputError):
                    return source, earlier, earlier.apply(source)
            return source, Preparation(), Preparation().apply(source)

        def show(data: tuple[Table, Preparation, Table]) -> None:
            remember(path)
            self._state.set_data(*data)
            if earlier and earlier != data[1]:
                self._state.noted.emit(
                    "The filters no longer fit the file's columns, so they were dropped."
                )

        self._state.tasks.start(work, show, failed, owner=self)
