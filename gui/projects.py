"""Saving and reopening all the user's work, and getting it back after a crash."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_state_path
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.data.files import PROJECT_SUFFIX
from fitbench.engine.filters.preparation import Preparation
from fitbench.gui.opening import remember
from fitbench.gui.state import State
from fitbench.gui.widgets.basic import Notice
from fitbench.gui.widgets.dialogs import ask_to_save

if TYPE_CHECKING:
    from fitbench.engine.project import Project

BACKUP_DELAY = 2_000  # milliseconds after a change, and one more for each 5,000 cells
Button = QMessageBox.StandardButton


def private_folder() -> Path:
    folder = user_state_path("fitbench")
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


class Projects(QObject):
    changed = Signal()  # the path, or whether there is unsaved work

    def __init__(self, window: QWidget, state: State) -> None:
        super().__init__(window)
        self._window, self._state = window, state
        self.path: Path | None = None
        self._edits = self._saved_edits = 0
        self._data_path = ""
        self._backup: tuple[Path, QLockFile] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.back_up)
        for signal in (state.runs_changed, state.recipe_changed, state.studied):
            signal.connect(self._note_edit)
        state.data_changed.connect(self._leave_project)

    @property
    def has_unsaved_work(self) -> bool:
        """Data that was only opened and looked at is no work."""
        is_work = self.path or self._state.runs or self._state.recipe.preparation != Preparation()
        return bool(is_work) and self._edits != self._saved_edits

    def save(self, then: Callable[[], object] = lambda: None, ask: bool = False) -> None:
        path, table = self.path, self._state.table
        assert table is not None
        if ask or path is None:
            kinds = {PROJECT_SUFFIX: "Fitbench project, with a copy of the data"}
            path = ask_to_save(
                self._window, "Save project: the file will hold the data", table.name, kinds
            )
        if path is None:
            return
        edits = self._edits

        def done(_: None) -> None:
            self._settle(path, edits)
            self._state.told.emit(f"Saved {path}")
            then()

        self._state.tasks.start(self._writer(path), done, owner=(self, path))

    def open(self, path: Path) -> None:
        self.when_safe(partial(self._load, path, partial(self._adopt, path)))

    @property
    def would_lose_work(self) -> bool:
        return self.has_unsaved_work or (self._state.tasks.busy and self._state.table is not None)

    def when_safe(self, go_on: Callable[[], object]) -> None:
        """At once, or after asking what to do with unsaved work."""
        if not self.would_lose_work:
            go_on()
            return
        buttons = Button.Save | Button.Discard | Button.Cancel
        question = "Save your runs and filters as a project first?"
        question += "\nThe work that is still running will be lost." * self._state.tasks.busy
        box = QMessageBox(
            QMessageBox.Icon.Question, "Unsaved work", question, buttons, self._window
        )
        box.button(Button.Discard).setText("Don't save")
        answers: dict[Button, Callable[[], object]] = {
            Button.Save: partial(self.save, go_on),
            Button.Discard: go_on,
        }

        def answered() -> None:
            answer = answers.get(box.standardButton(box.clickedButton()), lambda: None)
            box.deleteLater()
            QTimer.singleShot(0, self, answer)

        box.finished.connect(answered)
        box.open()

    def back_up(self) -> None:
        if not self.has_unsaved_work:
            return
        with suppress(OSError):
            if self._backup is None:
                path = private_folder() / f"{uuid.uuid4().hex}{PROJECT_SUFFIX}"
                self._backup = path, _lock_for(path)
                self._backup[1].tryLock(0)
            write, tell = self._writer(self._backup[0], private=True), self._state.told.emit
            self._state.tasks.compute(
                self,
                partial(write, silent),
                lambda _: None,
                lambda error: tell(f"No backup was made. {error}"),
            )

    def offer_recovery(self, notice: Notice) -> None:
        """A backup that no running window holds was left by a crash."""
        with suppress(OSError):
            backups = sorted(
                private_folder().glob(f"*{PROJECT_SUFFIX}"), key=lambda each: each.stat().st_mtime
            )
            for path in reversed(backups):
                if (lock := _lock_for(path)).tryLock(0):
                    notice.say(
                        "Fitbench did not close properly, and has kept your unsaved work.",
                        ("Recover", partial(self._recover, path, lock, notice)),
                        ("Discard", partial(_discard, path, lock, notice)),
                    )
                    return

    def close(self) -> None:
        self._timer.stop()
        self._state.tasks.forget(self)
        if self._backup:
            _discard(*self._backup)
            self._backup = None

    def _recover(self, path: Path, lock: QLockFile, notice: Notice) -> None:
        def recovered() -> None:
            self.close()
            self.path, self._backup = None, (path, lock)  # it stays until the work is saved
            notice.hide()
            self._note_edit()

        self.when_safe(partial(self._load, path, recovered))

    def _load(self, path: Path, then: Callable[[], None]) -> None:
        def read(progress: Progress) -> "Project":
            from fitbench.engine.project import open_project

            return open_project(path, progress)

        def show(project: "Project") -> None:
            self._state.restore(project.source, project.table, project.recipe, project.runs)
            then()

        self._state.tasks.start(read, show)

    def _adopt(self, path: Path) -> None:
        self._settle(path, self._edits)

    def _settle(self, path: Path, edits: int) -> None:
        self.path, self._saved_edits = path, edits
        remember(path)
        if not self.has_unsaved_work:
            self.close()
        self.changed.emit()

    def _writer(self, path: Path, private: bool = False) -> Callable[[Progress], None]:
        """It saves the work as it is now, whatever changes while it runs."""
        state = self._state
        assert state.source is not None and state.table is not None
        parts = state.source, state.table, state.recipe, tuple(state.runs)

        def write(progress: Progress) -> None:
            from fitbench.engine.project import Project, save_project

            save_project(Project(*parts), path, progress, private)
            if private and not (self._backup and self._backup[0] == path):
                path.unlink(missing_ok=True)  # the work was saved or given up meanwhile

        return write

    def _leave_project(self) -> None:
        """Other data is never saved over a project without asking."""
        assert self._state.source is not None
        if self._data_path != (path := self._state.source.reading.path):
            self.path, self._data_path = None, path
            self.changed.emit()

    def _note_edit(self) -> None:
        self._edits += 1
        if (table := self._state.table) is not None and not self._timer.isActive():
            self._timer.start(BACKUP_DELAY + table.values.size // 5_000)
        self.changed.emit()


def _lock_for(path: Path) -> QLockFile:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # stale only when its process is gone
    return lock


def _discard(path: Path, lock: QLockFile, notice: Notice | None = None) -> None:
    path.unlink(missing_ok=True)
    lock.unlock()
    if notice:
        notice.hide()
