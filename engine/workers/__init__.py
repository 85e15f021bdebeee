"""Where jobs run. A job is pure and seeded, so the place never changes its result."""

from fitbench.engine.workers.cores import ONE_THREAD, core_count
from fitbench.engine.workers.jobs import SERIAL, Job, Report, Workers, run_jobs
from fitbench.engine.workers.threads import Threads

__all__ = ["ONE_THREAD", "SERIAL", "Job", "Report", "Threads", "Workers", "core_count", "run_jobs"]
