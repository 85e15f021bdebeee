"""Work that has been planned but not run, so that runs and studies can share their workers."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Generic, TypeVar

from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.workers.jobs import SERIAL, Job, Workers

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True)
class Plan(Generic[T]):
    """Independent jobs, and how their results make the outcome."""

    jobs: Sequence[Job]
    finish: Callable[[list[Any], float], T]  # takes the results, and the seconds that they took
    activity: Callable[[int], str]  # takes the number of finished jobs

    def run(self, workers: Workers = SERIAL, progress: Progress = silent) -> T:
        """Run the jobs, and give the outcome."""
        started = time.perf_counter()

        def report(done: int) -> None:
            progress(self.activity(done), done / len(self.jobs))

        results = workers.run(self.jobs, report)
        return self.finish(results, time.perf_counter() - started)


def joined(plans: Sequence[Plan[T]], combine: Callable[[list[T]], U], activity: str) -> Plan[U]:
    """One plan with all the jobs of these, so that no worker waits between them."""
    jobs = [job for plan in plans for job in plan.jobs]

    def finish(results: list[Any], seconds: float) -> U:
        waiting, per_job = iter(results), seconds / max(len(jobs), 1)
        outcomes = []
        for plan in plans:
            count = len(plan.jobs)
            outcomes.append(plan.finish(list(islice(waiting, count)), per_job * count))
        return combine(outcomes)

    return Plan(jobs, finish, lambda _: activity)
