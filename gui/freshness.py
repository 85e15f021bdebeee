"""Saying when the open data's file has changed on the disk."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer

from fitbench.engine.core.saving import file_stamp
from fitbench.engine.data.origin import has_changed, source_file
from fitbench.engine.data.table import Table
from fitbench.gui.state import State
from fitbench.gui.widgets.basic import Notice

_LOOK_EVERY = 1_000  # milliseconds; Qt's watcher loses a file that an editor replaces


class ChangedFileNotice(Notice):
    """In sight, with a Reload button, while the file differs from what was read."""

    def __init__(self, state: State, reload: Callable[[], object]) -> None:
        super().__init__("note")
        self._state, self._reload = state, reload
        self._source: Table | None = None
        self._stamp: object = None  # of the file, when its contents were last compared
        timer = QTimer(self, interval=_LOOK_EVERY)
        timer.timeout.connect(self._look)
        timer.start()
        state.data_changed.connect(self._follow)

    def _follow(self) -> None:
        if self._state.source is not self._source:
            self._source, self._stamp = self._state.source, None
            self._state.tasks.forget(self)
            self.hide()
            self._look()

    def _look(self) -> None:
        """Away from the window's thread, as the file may be large or on a slow network."""
        tasks = self._state.tasks
        if (
            self._source is not None
            and self.window().isVisible()
            and not tasks.is_working_for(self)
        ):
            tasks.compute(self, partial(_compare, self._source, self._stamp), self._show)

    def _show(self, comparison: tuple[object, bool] | None) -> None:
        if comparison is None or self._source is None:
            return
        self._stamp, differs = comparison
        if differs:
            name = source_file(self._source).name
            self.say(
                f"{name} has changed since it was read. This window still has the earlier data.",
                ("Reload", self._reload),
                ("Dismiss", self.hide),
            )
        else:
            self.hide()


def _compare(source: Table, known_stamp: object) -> tuple[object, bool] | None:
    """The file's stamp and whether its contents differ, or None if the stamp is the known one."""
    stamp = file_stamp(source_file(source))
    if stamp == known_stamp:
        return None
    return stamp, has_changed(source)
