"""A project file as one window knows it."""

from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress
from fitbench.engine.core.saving import check_writable, file_stamp

if TYPE_CHECKING:
    from fitbench.engine.project import Project


class ChangedOnDiskError(InputError):
    """Something else has written to the project since this window opened or saved it."""


class ProjectFile:
    """Reads and writes one file, and never writes over a version of it that it has not seen."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.data_sets: set[Hashable] = set()  # those that belong in the file
        self.declined: set[Hashable] = set()  # those that the user has chosen to leave out
        self.unreadable: tuple[object, ...] = ()  # its runs that could not be opened, and stay
        self._stamp: object = None
        self._lock = Lock()  # a save may begin before the one that it replaces has stopped

    def read(self, progress: Progress) -> "Project":
        """The project, which becomes the version that this window has seen."""
        from fitbench.engine.project import open_project

        self.allow_replacing()
        project = open_project(self.path, progress)
        self.unreadable = project.unreadable
        return project

    def allow_replacing(self) -> None:
        """Let the next write replace the file as it is now."""
        self._stamp = file_stamp(self.path)

    def write(self, project: "Project", progress: Progress) -> None:
        """Save the project, or raise `ChangedOnDiskError` and leave the file alone."""
        from fitbench.engine.project import save_project

        def watch(activity: str, fraction: float) -> None:
            progress(activity, fraction)
            if file_stamp(self.path) not in (None, self._stamp):
                raise ChangedOnDiskError(f"{self.path.name} has changed on the disk.")

        with self._lock:
            check_writable(self.path)  # or the user would be asked in vain whether to replace it
            watch(f"Saving {self.path.name}", 0)
            save_project(replace(project, unreadable=self.unreadable), self.path, watch)
            self._stamp = file_stamp(self.path)
