"""Work that runs away from the window's thread, and comes back to it."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress

T = TypeVar("T")
OnFailure = Callable[[InputError], None]


class _CancelledError(Exception):
    pass


@dataclass(eq=False)
class _Task:
    work: Callable[[Progress], Any]
    done: Callable[[Any], None]
    failed: OnFailure
    owner: object = None
    shown: bool = True
    started: bool = False


class Tasks(QObject):
    """Runs work on other threads.

    `done` and `failed` are called in the window's thread, and never after a cancel.
    """

    progressed = Signal(str, float)
    busy_changed = Signal(bool)
    changed = Signal()  # a task of any kind has come or gone
    failed = Signal(InputError)  # for tasks with no handler of their own
    _arrived = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._queue, self._pool = ThreadPoolExecutor(1), ThreadPoolExecutor(4)
        self._live: list[_Task] = []
        self._was_busy = False
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        """Whether any task is live that the user sees and can cancel."""
        return any(task.shown for task in self._live)

    @property
    def idle(self) -> bool:
        """Whether no task at all is live, not even a quiet one."""
        return not self._live

    def queue(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        failed: OnFailure | None = None,
        owner: object = None,
    ) -> None:
        """With progress and Cancel, after the tasks before it. All use of the workers goes here.

        It replaces the owner's waiting task. One that has begun goes on, which spares the workers.
        """
        if owner is not None:
            self._live = [task for task in self._live if task.started or task.owner != owner]
        self._submit(self._queue, _Task(work, done, failed or self.failed.emit, owner))

    def start(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], None],
        failed: OnFailure | None = None,
        owner: object = None,
    ) -> None:
        """With progress and Cancel, at once. It replaces the owner's earlier task."""
        self.forget(owner)
        self._submit(self._pool, _Task(work, done, failed or self.failed.emit, owner))

    def compute(
        self,
        owner: object,
        work: Callable[[], T],
        done: Callable[[T], None],
        failed: OnFailure | None = None,
    ) -> None:
        """Quietly, for a view. It replaces the owner's earlier task."""
        task = _Task(lambda _: work(), done, failed or self.failed.emit, owner, shown=False)
        self.forget(owner)
        self._submit(self._pool, task)

    def cancel(self) -> None:
        """Drop the tasks that the user sees. Each stops when it next reports progress."""
        self._keep([task for task in self._live if not task.shown])

    def forget(self, owner: object) -> None:
        """Drop this owner's tasks."""
        self._keep([task for task in self._live if task.owner is None or task.owner != owner])

    def forget_all(self, is_unwanted: Callable[[object], bool]) -> None:
        """Drop the tasks of every owner that `is_unwanted` picks."""
        self._keep([task for task in self._live if not is_unwanted(task.owner)])

    def is_working_for(self, owner: object) -> bool:
        """Whether this owner has a live task."""
        return any(task.owner == owner for task in self._live)

    def close(self) -> None:
        """Drop all tasks, and wait for the one that uses the workers to stop."""
        self._keep([])
        self._queue.shutdown(cancel_futures=True)
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _keep(self, tasks: list[_Task]) -> None:
        self._live = tasks
        if self._was_busy != self.busy:
            self._was_busy = self.busy
            self.busy_changed.emit(self.busy)
        self.changed.emit()

    def _submit(self, executor: ThreadPoolExecutor, task: _Task) -> None:
        self._keep([*self._live, task])
        executor.submit(self._perform, task)

    def _perform(self, task: _Task) -> None:
        def progress(activity: str, fraction: float) -> None:
            if task not in self._live:
                raise _CancelledError
            self.progressed.emit(activity, fraction)

        task.started = True
        try:
            outcome = task.work(progress) if task in self._live else None
        except MemoryError:
            outcome = InputError("There is not enough memory. Use fewer rows or attributes.")
        except Exception as error:
            outcome = error
        if task in self._live:
            self._arrived.emit(task, outcome)

    def _deliver(self, task: _Task, outcome: Any) -> None:
        if task not in self._live:
            return
        self._keep([other for other in self._live if other is not task])
        if isinstance(outcome, InputError):
            task.failed(outcome)
        elif isinstance(outcome, Exception):
            raise outcome
        else:
            task.done(outcome)
