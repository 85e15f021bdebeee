"""Opening and saving data files. Until one has loaded whole, the window keeps what it had."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from fitbench.datasets import SUMMARIES, dataset
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.numbers import counted
from fitbench.engine.core.progress import Progress
from fitbench.engine.data.files import (
    PROJECT_SUFFIX,
    SUFFIXES,
    ReadOptions,
    write_table,
)
from fitbench.engine.data.origin import read_source, source_file
from fitbench.engine.data.table import Table
from fitbench.engine.predict import MODEL_SUFFIX
from fitbench.gui.carrying import Data, carry_over, misfit_costs
from fitbench.gui.importing import ImportDialog, answers_to, options_of
from fitbench.gui.state import State
from fitbench.gui.widgets.basic import Notice
from fitbench.gui.widgets.dialogs import ask_to_open, ask_to_save


def recent_files() -> list[Path]:
    """The files opened or saved lately that still exist, the newest first."""
    names = str(QSettings().value("recent", "")).splitlines()
    return [path for path in map(Path, names) if path.is_file()]


def remember(path: Path) -> None:
    """Put a file at the top of the recent ones, unless it is a bundled set."""
    if path not in map(dataset, SUMMARIES):
        paths = list(dict.fromkeys([path.resolve(), *recent_files()]))
        QSettings().setValue("recent", "\n".join(map(str, paths[:10])))


def save_table(
    parent: QWidget, state: State, name: str, make: Callable[[], Table], *remarks: str
) -> None:
    """Ask for a file, and save the table that `make` gives. `remarks` are shown afterwards."""
    path = ask_to_save(parent, "Save data", name, {".arff": "ARFF", ".csv": "CSV"})
    if path is None:
        return

    def report(lost: Sequence[str]) -> None:
        signal = state.noted if lost or remarks else state.told
        signal.emit(" ".join([f"Saved {path.name}.", *remarks, *lost]))

    state.tasks.start(lambda progress: write_table(make(), path, progress), report)


class Opener:
    """Opens data files for a window, and hands projects and models on to what opens them."""

    def __init__(
        self,
        window: QWidget,
        state: State,
        error: Notice,
        open_project: Callable[[Path], None],
        open_model: Callable[[Path], None],
    ) -> None:
        self._window, self._state, self._error = window, state, error
        self._others = {PROJECT_SUFFIX: open_project, MODEL_SUFFIX: open_model}
        state.import_options_wanted.connect(self.import_options)

    def choose(self) -> None:
        """Ask for a data, project or model file, and open it."""
        patterns = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, *self._others))
        path = ask_to_open(self._window, "Open", f"Data, projects and models ({patterns})")
        if path:
            self.open(path)

    def is_data(self, path: Path) -> bool:
        """Whether the file is neither a project nor a model."""
        return path.suffix.lower() not in self._others

    def open(self, path: Path, options: ReadOptions | None = None) -> None:
        """Open a data, project or model file. A refusal comes with buttons for the next step."""
        if not self.is_data(path):
            self._others[path.suffix.lower()](path)
            return
        chosen, path = options or ReadOptions(), path.absolute()

        def work(progress: Progress) -> Data:
            return Data.of(read_source(path, chosen, progress))

        def show(data: Data) -> None:
            remember(path)
            self._state.open_file(data)

        refuse = partial(self._refuse, path, chosen, partial(self.open, path))
        self._state.tasks.start(work, show, refuse, owner=self)

    def reload(self) -> None:
        """Read the open data's file again, keeping the roles and filters that still fit."""
        self._read_again(options_of(self._state.data.source))

    def import_options(self) -> None:
        """Let the user overrule how the open data's file is read, and read it again."""
        source = self._state.source
        if source is not None:
            self._ask(source_file(source), options_of(source))

    def save_data(self) -> None:
        """Save the prepared table, without the filters that learn: they would leak into tests."""
        table = self._state.table
        assert table is not None
        learns = any(each.learns for each in self._state.recipe.preparation.filters)
        remark = "Filters that run in each fold were not applied, as they would leak."
        remarks = [remark] if learns else []
        save_table(self._window, self._state, f"{table.name} prepared", lambda: table, *remarks)

    def _ask(self, path: Path, options: ReadOptions) -> None:
        def take() -> None:
            source = self._state.source
            if source is not None and source_file(source) == path:
                self._read_again(dialog.options)
            else:
                self.open(path, dialog.options)

        dialog = ImportDialog(self._window, self._state.tasks, path, options)
        dialog.accepted.connect(take)
        dialog.open()

    def _read_again(self, options: ReadOptions) -> None:
        state, old = self._state, self._state.data
        path = source_file(old.source)

        def work(progress: Progress) -> tuple[Data, list[str]]:
            return carry_over(old, Data.of(read_source(path, options, progress)))

        def show(carried: tuple[Data, list[str]]) -> None:
            data, misfits = carried
            misfits += misfit_costs(state.recipe, data.table)
            state.change_data(f"Reload {path.name}", data)
            state.told.emit(f"Read {path.name} again: {counted(len(data.source), 'row')}")
            state.note_misfits(misfits)

        state.tasks.forget(self)
        refuse = partial(self._refuse, path, options, self._read_again)
        # Any other change to the data overtakes this one, which would undo it.
        state.tasks.start(work, show, refuse, owner=state.history)

    def _refuse(
        self,
        path: Path,
        options: ReadOptions,
        retry: Callable[[ReadOptions], object],
        error: InputError,
    ) -> None:
        offers = answers_to(error, options, retry)
        if path.is_file():
            offers.append(("Import options…", partial(self._ask, path, options)))
        self._error.say(error, *offers, ("Dismiss", self._error.hide))
