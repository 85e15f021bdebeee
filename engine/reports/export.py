"""The forms in which reports leave the program."""

from collections.abc import Callable, Sequence

from fitbench.engine.reports.grid import grids_as_csv
from fitbench.engine.reports.tables import report_grids
from fitbench.engine.reports.text import text_report
from fitbench.engine.result import Result

FORMATS: dict[str, Callable[[Sequence[Result]], str]] = {
    "text": lambda results: "\n\n".join(map(text_report, results)),
    "csv": lambda results: grids_as_csv([grid for each in results for grid in report_grids(each)]),
}
