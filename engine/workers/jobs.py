"""What a job is, and what all the ways of running jobs have in common."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from fitbench.engine.core.cancelling import run_cancellable
from fitbench.engine.core.progress import Progress

Job = tuple[Any, ...]
"""A module-level function, then its arguments."""

Report = Callable[[int], None]
"""Takes the number of finished jobs, and stops the rest by raising."""

HEARTBEAT = 0.05  # seconds between reports, and so the longest wait for a cancel


class Workers:
    """Runs jobs one by one, in the calling thread."""

    def run(self, jobs: Sequence[Job], report: Report) -> list[Any]:
        """The jobs' results, in order."""
        results = []
        for done, (function, *arguments) in enumerate(jobs):
            report(done)
            results.append(run_cancellable(partial(report, done), function, *arguments))
        return results

    def close(self) -> None:
        """Let go of whatever runs the jobs."""


SERIAL = Workers()


def run_jobs(jobs: Sequence[Job], activity: str, workers: Workers, progress: Progress) -> list[Any]:
    """The jobs' results, in order, with their progress shown as `activity`."""
    return workers.run(jobs, lambda done: progress(activity, done / len(jobs)))


def gather(
    executor: Executor, jobs: Sequence[Job], report: Report, cancel: bool = True
) -> list[Any]:
    """Run the jobs on an executor, and give their results in order.

    Without `cancel`, the caller ends the jobs that a failure leaves.
    """
    finished: SimpleQueue[Future[Any]] = SimpleQueue()
    futures = [executor.submit(*job) for job in jobs]
    for future in futures:
        future.add_done_callback(finished.put)
    done = 0
    try:
        while done < len(jobs):
            report(done)
            with suppress(Empty):
                finished.get(timeout=HEARTBEAT).result()  # a failure ends the wait at once
                done += 1
    except BaseException:
        for future in futures if cancel else ():
            future.cancel()
        raise
    return [future.result() for future in futures]
