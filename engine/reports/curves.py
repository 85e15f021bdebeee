"""What is drawn and tabled of one class's curves."""

from collections.abc import Sequence
from dataclasses import dataclass

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.cache import per_run
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, percent
from fitbench.engine.metrics.curves import Curve, Line, calibration
from fitbench.engine.metrics.thresholds import THRESHOLDS, Sweep
from fitbench.engine.reports.intervals import span
from fitbench.engine.result import Result
from fitbench.engine.studies.intervals import Interval, roc_interval


@dataclass(frozen=True)
class Curves:
    """Small, however many rows were tested."""

    roc: Line
    precision_recall: Line
    calibration: tuple[Floats, Floats, Floats]
    roc_area: float
    roc_interval: Interval
    prc_area: float


@per_run
def curves_of(result: Result, label: int) -> Curves:
    curve = Curve.of(result.predictions, label)
    return Curves(
        curve.roc_line(),
        curve.precision_recall_line(),
        calibration(result.predictions, label),
        curve.roc_area,
        roc_interval(result, label),
        curve.prc_area,
    )


@per_run
def sweep_of(result: Result, label: int) -> Sweep:
    return Sweep.of(result.predictions, label, result.costs)


def areas_grid(runs: Sequence[tuple[str, Curves]]) -> Grid:
    rows = [
        [title, fixed(each.roc_area), span(each.roc_interval), fixed(each.prc_area)]
        for title, each in runs
    ]
    return Grid("Areas under the curves", ["Run", "ROC area", "95% CI", "PRC area"], rows)


def rates(sweep: Sweep) -> dict[str, Floats]:
    return {
        "Sensitivity": sweep.sensitivity,
        "Specificity": sweep.specificity,
        "Positive predictive value": sweep.positive_predictive_value,
        "Negative predictive value": sweep.negative_predictive_value,
    }


def threshold_grid(sweep: Sweep, step: int, has_costs: bool, optimistic: bool) -> Grid:
    rows = [[name, percent(values[step])] for name, values in rates(sweep).items()]
    cost = "Total cost (TC)" if has_costs else "Errors per 100 rows"
    rows.append([cost, fixed(sweep.total_cost[step], 1)])
    header = [f"At {THRESHOLDS[step]:g}" + (" (optimistic)" if optimistic else ""), "Value"]
    return Grid("At the threshold", header, rows)
