"""Worker processes for the window: unlike threads, they can be stopped in mid-fit."""

import os
import pickle
import shutil
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

import numpy as np
from loky import BrokenProcessPool, ProcessPoolExecutor

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.table import Table
from fitbench.engine.workers.cores import ONE_THREAD
from fitbench.engine.workers.jobs import Job, Report, Workers, gather

IDLE_SECONDS = 3  # by when a new worker has loaded what the first jobs need

Loader = Callable[[], object]
"""A function that can be pickled, and loads libraries or kernels in the process that calls it."""


def _load_nothing() -> None:
    pass


class Processes(Workers):
    """A pool of processes. Each calls `load` at once, and `load_later` a little afterwards."""

    def __init__(
        self, count: int, load: Loader = _load_nothing, load_later: Loader = _load_nothing
    ) -> None:
        self.count = count
        self._load, self._load_later = load, load_later
        self._folder: tempfile.TemporaryDirectory[str] | None = None  # for the shared tables
        self._shared: weakref.WeakKeyDictionary[Table, _SharedTable] = weakref.WeakKeyDictionary()
        self._lifeline, self._held_end = Pipe(duplex=False)
        self._lock = threading.RLock()  # the window warms up while a task may be restarting
        self._start()

    def warm_up(self, load: Loader) -> None:
        """Have the workers load what the next jobs need, while the user is still choosing."""
        with self._lock, suppress(BrokenProcessPool):  # the next run replaces dead workers
            self._load = load
            for _ in range(self.count):
                self._executor.submit(load)

    def run(self, jobs: Sequence[Job], report: Report) -> list[Any]:
        if self._has_lost_its_folder():
            self._restart()
        try:
            tables = {each for job in jobs for each in job if isinstance(each, Table)}
            sent = {id(table): self._share(table) for table in tables}
            shared = [tuple(sent.get(id(each), each) for each in job) for job in jobs]
            return gather(self._executor, shared, report, cancel=False)
        except BaseException as error:
            self._restart()
            if isinstance(error, BrokenProcessPool | MemoryError):
                raise InputError(
                    "A worker process was killed or ran out of memory. Start again; "
                    "if it happens again, use fewer rows or attributes."
                ) from error
            raise

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)
        if self._folder:
            self._folder.cleanup()

    def _has_lost_its_folder(self) -> bool:
        return self._folder is not None and not Path(self._folder.name).is_dir()

    def _start(self) -> None:
        if self._folder is None or self._has_lost_its_folder():
            self._folder = _temporary_folder()
        self._executor = ProcessPoolExecutor(
            self.count,
            initializer=_start_worker,
            initargs=(self._lifeline, self._folder and self._folder.name, self._load_later),
            env=ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"},  # a sorted table is no leak
        )
        self.warm_up(self._load)

    def _restart(self) -> None:
        with self._lock:
            self._executor.shutdown(wait=False, kill_workers=True)
            self._start()

    def _share(self, table: Table) -> "_SharedTable | Table":
        """A table is written once for all jobs. If it cannot be, each job carries a copy."""
        if self._folder is None:
            return table
        if table not in self._shared or not self._shared[table].is_whole():
            try:
                self._shared[table] = _SharedTable(table, self._folder.name)
            except OSError:
                return table
        return self._shared[table]


def _temporary_folder() -> "tempfile.TemporaryDirectory[str] | None":
    try:
        return tempfile.TemporaryDirectory(prefix="fitbench-", ignore_cleanup_errors=True)
    except OSError:
        return None


class _SharedTable:
    """A table written once. It travels as a path, and arrives as the table, memory-mapped."""

    def __init__(self, table: Table, parent: str) -> None:
        self.folder = Path(tempfile.mkdtemp(dir=parent))
        weakref.finalize(self, shutil.rmtree, self.folder, ignore_errors=True)
        nothing = np.empty((0, 0))  # sparse cells travel with the rest
        np.save(self.folder / "values.npy", nothing if table.is_sparse else table.values)
        rest = table if table.is_sparse else replace(table, values=nothing)
        (self.folder / "rest").write_bytes(pickle.dumps(rest))

    def is_whole(self) -> bool:
        """False if something, such as a cleaner of old temporary files, has removed a part."""
        return (self.folder / "values.npy").exists() and (self.folder / "rest").exists()

    def __reduce__(self) -> tuple[Any, ...]:
        return _mapped_table, (self.folder,)


@lru_cache(maxsize=2)  # the same object for every fold, so that what derives from it is kept too
def _mapped_table(folder: Path) -> Table:
    values = np.asarray(np.load(folder / "values.npy", mmap_mode="r"))
    table = pickle.loads((folder / "rest").read_bytes())
    return table if table.is_sparse else replace(table, values=values)


def _start_worker(lifeline: Any, folder: str | None, load_later: Loader) -> None:
    if sys.stderr is None:  # started with no console; loky would fail to log crashes there
        sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115 (for good)

    def end_with_the_window() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)

    threading.Thread(target=end_with_the_window, daemon=True).start()
    sys.setswitchinterval(0.0005)  # so that a job hardly waits for the loading below
    loader = threading.Timer(IDLE_SECONDS, load_later)
    loader.daemon = True
    loader.start()
