"""What every study provides. A study is settings for further work on a finished run."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.core.settings import Settings
from fitbench.engine.core.stored import stored
from fitbench.engine.result import Findings, Result
from fitbench.engine.workers import SERIAL, Workers
from fitbench.engine.workers.plan import Plan


class Study(Settings):
    """Its findings are kept in `Result.studies`, and describe themselves in blocks."""

    name: ClassVar[str]  # on the command line, and in stored projects

    def key(self, result: Result) -> str:
        """Under which a run keeps the findings."""
        return self.name

    def refusal(self, result: Result) -> str:
        """Why the study does not apply to this run, or ""."""
        return ""

    @abstractmethod
    def fits(self, result: Result) -> int:
        """About how many models it trains."""

    @abstractmethod
    def plan(self, result: Result) -> Plan[Findings]:
        """Its jobs."""

    def run(
        self, result: Result, workers: Workers = SERIAL, progress: Progress = silent
    ) -> Findings:
        """Carry it out."""
        if refusal := self.refusal(result):
            raise InputError(refusal)
        return self.plan(result).run(workers, progress)


@stored("table-findings")
@dataclass(frozen=True)
class TableFindings(Findings):
    """The findings of a study that gives one table."""

    grid: Grid

    def blocks(self, result: Result) -> list[Block]:
        return [self.grid]
