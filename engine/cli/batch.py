"""Writing a batch's results as they come, since the system may kill it when memory runs out."""

import time
from argparse import Namespace
from functools import cached_property
from typing import TYPE_CHECKING

from fitbench.engine.cli.output import write, write_reports
from fitbench.engine.core.errors import InputError
from fitbench.engine.result import Result

if TYPE_CHECKING:
    from fitbench.engine.studies.experiment.design import Experiment

_WORK_PER_WRITE = 10  # so that rewriting the files takes at most a tenth of the time


class Batch:
    """The finished runs of one command, on their way to the report and to `--save`."""

    def __init__(self, options: Namespace) -> None:
        self._options = options
        self._load_seconds: dict[Result, float] = {}
        self._written = 0
        self._next_write = 0.0
        # Text and JSON can be printed run by run. CSV and HTML are one document.
        self._prints_each = not options.output and options.format in ("text", "json")

    def add(self, result: Result, load_seconds: float) -> None:
        """Take a finished run, and put it where it outlives this process if that is quick."""
        self._load_seconds[result] = load_seconds
        if time.monotonic() >= self._next_write:
            self._write_files()
        if self._prints_each:
            if len(self._load_seconds) > 1 and self._options.format == "text":
                write("\n\n", self._options)
            write_reports({result: load_seconds}, self._options)

    def write(self) -> None:
        """Write what has not been written yet."""
        if self._written < len(self._load_seconds):
            self._write_files()
        if self._load_seconds and not self._options.output and not self._prints_each:
            write_reports(self._load_seconds, self._options)

    def _write_files(self) -> None:
        started = time.monotonic()
        try:
            if self._options.output:
                write_reports(self._load_seconds, self._options)
        finally:  # a failure of either file does not cost the other
            if self._options.save:
                self._save_project()
        self._written = len(self._load_seconds)
        ended = time.monotonic()
        self._next_write = ended + _WORK_PER_WRITE * (ended - started)

    def _save_project(self) -> None:
        from fitbench.engine.project import Project, save_project

        runs = tuple(self._load_seconds)
        last = runs[-1]
        project = Project(last.source, last.table, last.recipe, runs, self._earlier_experiments)
        save_project(project, self._options.save)

    @cached_property
    def _earlier_experiments(self) -> "tuple[Experiment, ...]":
        """Those of the project that `--save` names. New runs replace its runs, but not these."""
        from fitbench.engine.project import open_project

        try:
            return open_project(self._options.save).experiments
        except InputError:  # no project is there
            return ()
