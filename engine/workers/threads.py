"""Jobs on threads of this process."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from fitbench.engine.workers.jobs import Job, Report, Workers, gather


class Threads(Workers):
    """For the command line: nothing to start or copy, and the learners release Python's lock."""

    def __init__(self, count: int) -> None:
        self.count = count

    def run(self, jobs: Sequence[Job], report: Report) -> list[Any]:
        executor = ThreadPoolExecutor(self.count)
        try:
            return gather(executor, jobs, report)
        except MemoryError:
            executor.shutdown()  # the next jobs need the memory that those still running hold
            raise
        finally:
            executor.shutdown(wait=False)
