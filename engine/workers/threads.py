"""Jobs on threads of this process."""

from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from threading import Event
from typing import Any

from fitbench.engine.core.cancelling import run_cancellable
from fitbench.engine.workers.jobs import Job, Report, Workers, gather


class Threads(Workers):
    """For the command line: nothing to start or copy, and the learners release Python's lock."""

    def __init__(self, count: int) -> None:
        self.count = count

    def run(self, jobs: Sequence[Job], report: Report) -> list[Any]:
        executor = ThreadPoolExecutor(self.count)
        is_over = Event()

        def check() -> None:
            if is_over.is_set():
                raise CancelledError

        try:
            return gather(executor, [(run_cancellable, check, *job) for job in jobs], report)
        except MemoryError:
            is_over.set()
            executor.shutdown()  # the next jobs need the memory that those still running hold
            raise
        finally:
            is_over.set()  # after a failure, the jobs that have begun stop at their next fit
            executor.shutdown(wait=False)
