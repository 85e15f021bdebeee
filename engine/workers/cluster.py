"""Jobs on a Dask scheduler. This needs the extra `cluster`."""

import warnings
from collections.abc import Sequence
from concurrent.futures import CancelledError
from typing import Any
from weakref import WeakKeyDictionary

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.table import Table
from fitbench.engine.workers.jobs import Job, Report, Workers, gather

PATIENCE = 4  # seconds, for the scheduler and then for its first worker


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
            raise InputError(
                'A cluster needs Dask. Install Fitbench with its extra "cluster".'
            ) from None

        def watch(done: int) -> None:
            report(done)
            if self._client.status != "running":
                raise ConnectionError

        try:
            report(0)
            if self._client is None:
                self._client = distributed.Client(
                    self.address, timeout=PATIENCE, set_as_default=False
                )
            self._client.wait_for_workers(1, timeout=PATIENCE)
            shared = [tuple(map(self._share, job)) for job in jobs]
            return gather(self._client.get_executor(pure=False), shared, watch)
        except (OSError, ValueError, CancelledError, distributed.KilledWorker) as error:
            if isinstance(error, ValueError) and self._client is not None:
                raise  # from a job, not from the address
            self.close()
            raise InputError(
                f"The cluster at {self.address} does not answer, has no workers, or lost them. "
                "Check the address, and that its scheduler and a worker are running."
            ) from error

    def close(self) -> None:
        self._sent.clear()
        client, self._client = self._client, None
        if client is not None:
            client.close(timeout=1)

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
