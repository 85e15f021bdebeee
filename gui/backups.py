"""Keeping a copy of unsaved work, and finding it again after a crash."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from fitbench.engine.core.drafts import private_folder
from fitbench.engine.core.progress import silent
from fitbench.engine.data.files import PROJECT_SUFFIX
from fitbench.gui.tasks import Tasks

if TYPE_CHECKING:
    from fitbench.engine.project import Project

BACKUP_DELAY = 2_000  # milliseconds after a change, and one more for each 5,000 cells


@dataclass(frozen=True)
class Backup:
    """A backup's file, and the lock that shows that a running window holds it."""

    path: Path
    lock: QLockFile

    @classmethod
    def at(cls, path: Path) -> "Backup":
        """The backup at this path, not yet locked."""
        lock = QLockFile(f"{path}.lock")
        lock.setStaleLockTime(0)  # stale only when its process is gone
        return cls(path, lock)

    def discard(self) -> None:
        """Remove the file and its lock."""
        with suppress(OSError):
            self.path.unlink()
        self.lock.unlock()


def left_by_a_crash() -> Backup | None:
    """The newest backup that no running window holds. It is now held by this one."""
    with suppress(OSError):
        paths = private_folder().glob(f"*{PROJECT_SUFFIX}")
        for path in sorted(paths, key=lambda each: each.stat().st_mtime, reverse=True):
            backup = Backup.at(path)
            if backup.lock.tryLock(0):
                return backup
    return None


class Backups(QObject):
    """One window's backup. `unsaved` gives the work to keep, or None if all is saved."""

    trouble = Signal(str)  # why the last backup failed, or "" once that is over

    def __init__(
        self, parent: QObject, tasks: Tasks, unsaved: Callable[[], "Project | None"]
    ) -> None:
        super().__init__(parent)
        self._tasks, self._unsaved = tasks, unsaved
        self._backup: Backup | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)

    def write_soon(self, cells: int) -> None:
        """Back up after a pause, which is longer for a table of more cells."""
        if not self._timer.isActive():
            self._timer.start(BACKUP_DELAY + cells // 5_000)

    def write(self) -> None:
        """Back up now, away from the window's thread."""
        project = self._unsaved()
        if project is None:
            return
        if self._backup is None:
            try:
                self._backup = Backup.at(private_folder() / f"{uuid.uuid4().hex}{PROJECT_SUFFIX}")
            except OSError as error:
                self.trouble.emit(f"Cannot write {error.filename}: {error.strerror}.")
                return
        backup = self._backup
        if not backup.lock.isLocked():
            backup.lock.tryLock(0)

        def save() -> None:
            from fitbench.engine.project import save_project

            save_project(project, backup.path, silent, private=True)
            if self._backup is not backup:
                backup.path.unlink(missing_ok=True)  # the work was saved or given up meanwhile

        def failed(error: Exception) -> None:
            if not backup.path.exists():
                self.discard()  # the next try makes the folder again, if that has gone
            self.trouble.emit(str(error))

        self._tasks.compute(self, save, lambda _: self.trouble.emit(""), failed)

    def take_over(self, backup: Backup) -> None:
        """Make a recovered backup this window's own. It stays until the work is saved."""
        self.discard()
        self._backup = backup

    def discard(self) -> None:
        """Remove the backup, as the work is saved or given up."""
        self._timer.stop()
        self._tasks.forget(self)
        if self._backup:
            self._backup.discard()
            self._backup = None
        self.trouble.emit("")
