"""The forms in which reports leave the program."""

from collections.abc import Callable, Sequence

from fitbench.engine.core.grid import grids_as_csv
from fitbench.engine.reports.page import comparison_of, html_report
from fitbench.engine.reports.tables import report_grids
from fitbench.engine.reports.text import text_report
from fitbench.engine.result import Result


def _text(results: Sequence[Result]) -> str:
    parts = [*map(text_report, results)]
    if compared := comparison_of(results):
        parts.append(f"=== Comparison ===\n\n{compared[0].aligned()}\n\n{compared[1]}\n")
    return "\n\n".join(parts)


def _csv(results: Sequence[Result]) -> str:
    compared = comparison_of(results)
    grids = [grid for each in results for grid in report_grids(each)]
    return grids_as_csv([*grids, compared[0]] if compared else grids)


FORMATS: dict[str, Callable[[Sequence[Result]], str]] = {
    "text": _text,
    "csv": _csv,
    "html": html_report,
}
