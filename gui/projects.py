"""Saving and reopening the user's work, and asking before any of it is lost."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.files import PROJECT_SUFFIX
from fitbench.engine.data.origin import data_set_of, source_file
from fitbench.engine.result import Result
from fitbench.gui.backups import Backup, Backups, left_by_a_crash
from fitbench.gui.data_sets import DataSetsDialog
from fitbench.gui.opening import remember
from fitbench.gui.project_file import ChangedOnDiskError, ProjectFile
from fitbench.gui.state import State
from fitbench.gui.widgets.basic import Notice
from fitbench.gui.widgets.dialogs import ask, ask_to_save

if TYPE_CHECKING:
    from fitbench.engine.project import Project

Next = Callable[[], object]
"""What to do once the work is safe, such as closing the window."""


class Projects(QObject):
    """Knows which project file a window's work belongs to, and whether all of it is in there."""

    changed = Signal()  # the path, or whether there is unsaved work

    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        self._file: ProjectFile | None = None
        self._edits = self._saved_edits = 0
        self._data_file: Path | None = None
        self._seen: set[Hashable] = set()  # the data sets that have been open
        self.backups = Backups(self, state.tasks, self._unsaved_project)
        for signal in (
            state.runs_changed,
            state.recipe_changed,
            state.studied,
            state.experiments_changed,
        ):
            signal.connect(self._note_edit)
        state.data_changed.connect(self._follow_data)

    @property
    def path(self) -> Path | None:
        """The file that Save writes to, or None if it would ask for one."""
        return self._file.path if self._file else None

    @property
    def has_unsaved_work(self) -> bool:
        """Whether there are runs or choices that no file holds. Data only looked at is no work."""
        state = self._state
        if self._file is None:
            return bool(state.runs or state.experiments) or state.is_prepared_by_user
        is_whole = len(self._runs_on(self._file.data_sets)) == len(state.runs)
        return self._edits != self._saved_edits or not is_whole

    @property
    def would_lose_work(self) -> bool:
        """Whether closing now would lose work, be it unsaved or still running."""
        return self.has_unsaved_work or (self._state.tasks.busy and self._state.table is not None)

    def new(self) -> None:
        """Empty the window, as at the start."""

        def clear() -> None:
            self._state.clear()
            self.backups.discard()

        self.when_safe(clear)

    def open(self, path: Path) -> None:
        """Replace all that the window holds with a project."""
        file = ProjectFile(path.absolute())

        def adopt(project: "Project") -> None:
            sources = project.source, *(run.source for run in project.runs)
            file.data_sets = set(map(data_set_of, sources))
            self._settle(file, self._edits)

        self.when_safe(partial(self._load, file, adopt))

    def save(self, then: Next | None = None) -> None:
        """Save to the project's file, or ask for one. `then` leaves the work, once it is saved."""
        file = self._file
        if file is None:
            self.save_as(then=then)
            return
        settled = file.data_sets if then else file.data_sets | file.declined
        if self._other_data_sets().keys() <= settled:
            self._write(file, file.data_sets, then)
        else:
            self._choose_data_sets(lambda chosen: self._write(file, chosen, then), then)

    def save_as(self, path: Path | None = None, then: Next | None = None) -> None:
        """Ask which data to save and, without a `path`, where. The file may be replaced."""
        self._choose_data_sets(partial(self._write_as, path, then), then)

    def when_safe(self, go_on: Next) -> None:
        """Go on at once, or after asking what to do with unsaved work."""
        if not self.would_lose_work:
            go_on()
            return
        question = "Save your runs and filters as a project first?"
        if self._state.tasks.busy:
            question += "\nThe work that is still running will be lost."
        save = ("Save", partial(self.save, go_on))
        ask(self._window, "Unsaved work", question, save, ("Don't save", go_on))

    def offer_recovery(self, notice: Notice) -> None:
        """If a crash has left a backup, offer it in this notice."""
        backup = left_by_a_crash()
        if backup is None:
            return

        def discard() -> None:
            backup.discard()
            notice.hide()

        notice.say(
            "Fitbench did not close properly, and has kept your unsaved work.",
            ("Recover", partial(self._recover, backup, notice)),
            ("Discard", discard),
        )

    def _recover(self, backup: Backup, notice: Notice) -> None:
        def recovered(_: "Project") -> None:
            self._file = None
            self.backups.take_over(backup)
            notice.hide()
            self._note_edit()

        self.when_safe(partial(self._load, ProjectFile(backup.path), recovered))

    def _load(self, file: ProjectFile, then: Callable[["Project"], None]) -> None:
        def show(project: "Project") -> None:
            self._state.restore(
                project.source, project.table, project.recipe, project.runs, project.experiments
            )
            then(project)
            if project.notes:
                self._state.noted.emit(" ".join(project.notes))

        self._state.tasks.start(file.read, show)

    def _other_data_sets(self) -> dict[Hashable, list[Result]]:
        assert self._state.source is not None
        others: dict[Hashable, list[Result]] = {}
        for run in self._state.runs:
            others.setdefault(data_set_of(run.source), []).append(run)
        others.pop(data_set_of(self._state.source), None)
        return others

    def _runs_on(self, data_sets: set[Hashable]) -> list[Result]:
        return [run for run in self._state.runs if data_set_of(run.source) in data_sets]

    def _choose_data_sets(self, take: Callable[[set[Hashable]], None], then: Next | None) -> None:
        others, source = self._other_data_sets(), self._state.source
        assert source is not None
        if not others:
            take(set())
            return
        held = self._file.data_sets if self._file else set()
        dialog = DataSetsDialog(self._window, source, others, held, is_leaving=then is not None)
        dialog.accepted.connect(lambda: QTimer.singleShot(0, self, partial(take, dialog.ticked)))
        dialog.open()

    def _write_as(self, path: Path | None, then: Next | None, chosen: set[Hashable]) -> None:
        assert self._state.table is not None
        if path is None:
            title = "Save project: the file will hold the data"
            kinds = {PROJECT_SUFFIX: "Fitbench project, with a copy of the data"}
            path = ask_to_save(self._window, title, self._state.table.name, kinds)
        if path is None:
            return
        file = self._file
        if file is None or file.path.resolve() != path.resolve():
            file = ProjectFile(path)
            file.allow_replacing()  # the file dialog has asked
            if self._file and chosen >= set(self._other_data_sets()):  # a whole copy
                file.unreadable = self._file.unreadable
        self._write(file, chosen, then)

    def _write(self, file: ProjectFile, chosen: set[Hashable], then: Next | None) -> None:
        """Save the open data set and the chosen ones as they are now, whatever changes later."""
        state, edits = self._state, self._edits
        assert state.source is not None
        others = set(self._other_data_sets())
        data_sets = (others & chosen) | {data_set_of(state.source)}
        runs = self._runs_on(data_sets)
        left_out = len(state.runs) - len(runs)

        def done(_: None) -> None:
            file.data_sets, file.declined = data_sets, others - chosen
            self._settle(file, edits)
            without = f", without {counted(left_out, 'run')} on other data" if left_out else ""
            state.told.emit(f"Saved {file.path}{without}")
            if then:
                then()

        def failed(error: InputError) -> None:
            if isinstance(error, ChangedOnDiskError):
                self._ask_to_replace(file, chosen, then)
            else:
                state.tasks.failed.emit(error)

        state.tasks.start(partial(file.write, self._project(runs)), done, failed, owner=file)

    def _ask_to_replace(self, file: ProjectFile, chosen: set[Hashable], then: Next | None) -> None:
        def replace() -> None:
            file.allow_replacing()
            self._write(file, chosen, then)

        question = (
            f"{file.path.name} has changed since this window opened or saved it. Another window "
            "or a command may have saved runs there, and replacing the file loses them."
        )
        elsewhere = ("Save as…", partial(self._write_as, None, then, chosen))
        ask(self._window, "The project has changed", question, elsewhere, ("Replace", replace))

    def _project(self, runs: Sequence[Result]) -> "Project":
        from fitbench.engine.project import Project

        state = self._state
        assert state.source is not None and state.table is not None
        return Project(
            state.source, state.table, state.recipe, tuple(runs), tuple(state.experiments)
        )

    def _unsaved_project(self) -> "Project | None":
        return self._project(self._state.runs) if self.has_unsaved_work else None

    def _settle(self, file: ProjectFile, edits: int) -> None:
        assert self._state.source is not None
        is_open = data_set_of(self._state.source) in file.data_sets  # other data may have come
        self._file = file if is_open else None
        self._saved_edits = edits
        remember(file.path)
        if not self.has_unsaved_work:
            self.backups.discard()
        self.changed.emit()

    def _follow_data(self) -> None:
        """Data joins a project unasked only as a fresh reading of the same file, never by Undo."""
        source = self._state.source
        if source is None:
            self._file = None
        else:
            data_set = data_set_of(source)
            is_refreshed = source_file(source) == self._data_file and data_set not in self._seen
            if self._file and is_refreshed:
                self._file.data_sets.add(data_set)
            elif self._file and data_set not in self._file.data_sets:
                self._file = None
            self._seen.add(data_set)
            self._data_file = source_file(source)
        self.changed.emit()

    def _note_edit(self) -> None:
        self._edits += 1
        if self._state.table is not None:
            self.backups.write_soon(self._state.table.values.size)
        self.changed.emit()
