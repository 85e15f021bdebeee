"""Jobs on a Dask scheduler. This needs the extra `cluster`."""

import logging
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import CancelledError
from typing import Any
from weakref import WeakKeyDictionary

from fitbench.engine.core.errors import LostWorkersError
from fitbench.engine.data.table import Table
from fitbench.engine.workers.jobs import Job, Report, Workers, gather

PATIENCE = 4  # seconds, for the scheduler and then for its first worker
RESTART_SECONDS = 10  # for a worker to come back after the last one has died
_ROLL_CALL_SECONDS = 0.5


class Cluster(Workers):
    """Connects on first use, and again after a failure."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._client: Any = None
        self._sent: WeakKeyDictionary[Table, Any] = WeakKeyDictionary()

    def run(self, jobs: Sequence[Job], report: Report) -> list[Any]:
        try:
            import distributed
        except ImportError:
            raise LostWorkersError(
                'A cluster needs Dask. Install Fitbench with its extra "cluster".'
            ) from None
        # It would print a traceback for the lost connection that is reported plainly below.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)

        try:
            report(0)
            if self._client is None:
                self._client = distributed.Client(
                    self.address, timeout=PATIENCE, set_as_default=False
                )
            self._client.wait_for_workers(1, timeout=PATIENCE)
            shared = [tuple(map(self._share, job)) for job in jobs]
            return gather(self._client.get_executor(pure=False), shared, self._watching(report))
        except (OSError, ValueError, CancelledError, distributed.KilledWorker) as error:
            if isinstance(error, ValueError) and self._client is not None:
                raise  # from a job, not from the address
            self.close()
            raise LostWorkersError(
                f"The cluster at {self.address} does not answer, has no workers, or lost them. "
                "Check the address, and that its scheduler and a worker are running."
            ) from error

    def close(self) -> None:
        self._sent.clear()
        client, self._client = self._client, None
        if client is not None:
            client.close(timeout=1)

    def _watching(self, report: Report) -> Report:
        """The report, which also ends the wait once the scheduler or every worker is gone."""
        last_asked = last_seen = time.monotonic()

        def watch(done: int) -> None:
            nonlocal last_asked, last_seen
            report(done)
            if self._client.status != "running":
                raise ConnectionError
            now = time.monotonic()
            if now - last_asked < _ROLL_CALL_SECONDS:
                return
            last_asked = now
            if self._client.nthreads():
                last_seen = now
            elif now - last_seen > RESTART_SECONDS:  # the scheduler itself would wait for ever
                raise ConnectionError

        return watch

    def _share(self, argument: Any) -> Any:
        """Sent once, as a task: unlike scattered data, that outlives the worker that holds it."""
        if not isinstance(argument, Table):
            return argument
        if argument not in self._sent:
            warnings.filterwarnings("ignore", "Sending large graph")
            self._sent[argument] = self._client.submit(_same, argument, pure=False)
        return self._sent[argument]


def _same(table: Table) -> Table:
    return table
