"""What is drawn and tabled of one class's curves."""

from collections.abc import Sequence
from dataclasses import dataclass

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.cache import per_run
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, percent, trimmed
from fitbench.engine.metrics.curves import Line, calibration
from fitbench.engine.metrics.thresholds import THRESHOLDS, OperatingPoint, Sweep
from fitbench.engine.reports.intervals import span
from fitbench.engine.result import Result
from fitbench.engine.studies.intervals import Interval, roc_interval


@dataclass(frozen=True)
class Curves:
    """One class's lines and areas in one run. Small, however many rows were tested."""

    roc: Line
    precision_recall: Line
    calibration: tuple[Floats, Floats, Floats]
    roc_area: float
    roc_interval: Interval
    prc_area: float
    withheld: str  # why there are no ROC and precision-recall lines and areas, or ""


@dataclass(frozen=True)
class Decisions:
    """A run's own decisions about one class, beside those that each threshold would make."""

    own: OperatingPoint
    own_threshold: float | None  # None if no single threshold gives them
    sweep: Sweep
    frequency: float  # of the class among the tested rows
    has_costs: bool

    def at(self, step: int | None) -> OperatingPoint:
        """The figures at one of `THRESHOLDS`, or the run's own for None."""
        return self.own if step is None else self.sweep.at(step)


@per_run
def curves_of(result: Result, label: int) -> Curves:
    """The curves of this class against the rest."""
    curve = result.scores.curve(label)
    return Curves(
        curve.roc_line(),
        curve.precision_recall_line(),
        calibration(result.predictions, label),
        curve.roc_area,
        roc_interval(result, label),
        curve.prc_area,
        result.scores.areas_withheld,
    )


@per_run
def decisions_of(result: Result, label: int) -> Decisions:
    """The decisions between this class and the rest."""
    scores = result.scores
    return Decisions(
        OperatingPoint.of(scores, label, result.costs),
        _own_threshold(result, label),
        Sweep.of(result.predictions, label, result.costs),
        scores.actual[label] / scores.total,
        result.recipe.costs is not None,
    )


def _own_threshold(result: Result, label: int) -> float | None:
    if result.threshold is None or label == result.positive:
        return result.threshold
    return 1 - result.threshold if len(result.labels) == 2 else None


def areas_grid(runs: Sequence[tuple[str, Curves]]) -> Grid:
    """A row for each titled run."""
    rows = []
    for title, each in runs:
        if each.withheld:
            rows.append([title, "withheld", "", "withheld"])
        else:
            rows.append(
                [title, fixed(each.roc_area), span(each.roc_interval), fixed(each.prc_area)]
            )
    return Grid("Areas under the curves", ["Run", "ROC area", "95% CI", "PRC area"], rows)


def threshold_grid(decisions: Decisions, step: int | None) -> Grid:
    """The figures at one of `THRESHOLDS`, or the run's own for None."""
    point = decisions.at(step)
    cost = "Total cost (TC)" if decisions.has_costs else "Errors per 100 rows"
    rows = [
        ["Sensitivity", percent(point.sensitivity)],
        ["Specificity", percent(point.specificity)],
        ["Positive predictive value", percent(point.positive_predictive_value)],
        ["Negative predictive value", percent(point.negative_predictive_value)],
        [cost, fixed(point.total_cost, 1)],
    ]
    if point.unclassified:
        rows.append(["Unclassified", percent(point.unclassified)])
    if step is None:
        title = "The run's own decisions"
    else:
        title = f"At {trimmed(THRESHOLDS[step], 8)} (optimistic)"
    return Grid("At the threshold", [title, "Value"], rows)
