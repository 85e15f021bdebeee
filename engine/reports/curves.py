"""What is drawn and tabled of one class's curves."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.cache import per_run
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, percent, trimmed
from fitbench.engine.metrics.calibration_scores import calibration_curve, probability_histogram
from fitbench.engine.metrics.curves import Curve, Line
from fitbench.engine.metrics.thresholds import THRESHOLDS, OperatingPoint, Sweep
from fitbench.engine.reports.intervals import percent_span
from fitbench.engine.result import Result
from fitbench.engine.studies.intervals import (
    Estimate,
    Interval,
    calibration_estimates,
    rate_intervals,
    roc_interval,
)

_NO_LINE = np.empty(0), np.empty(0)
_MOST_ODDS = 20  # a decision curve ends at this many times the class's own odds


@dataclass(frozen=True)
class Curves:
    """One class's lines and areas in one run. Small, however many rows were tested."""

    roc: Line
    precision_recall: Line
    calibration: Line
    histogram: Line  # of the probabilities: the bars' edges, and their weights
    net_benefit: Line
    gain: Line  # fractions: of the rows, and of the class
    roc_area: float
    roc_interval: Interval
    prc_area: float
    calibration_slope: Estimate
    calibration_intercept: Estimate
    frequency: float  # of the class among the tested rows
    withheld: str  # why there are no lines and areas that rank the rows, or ""


@dataclass(frozen=True)
class Decisions:
    """A run's own decisions about one class, beside those that each threshold would make."""

    own: OperatingPoint
    own_intervals: tuple[Interval, ...]  # of its four `rates`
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
    scores, tested = result.scores, result.predictions
    curve, frequency = scores.curve(label), scores.actual[label] / scores.total
    gain = net_benefit = _NO_LINE
    if curve.true_positives[-1]:
        taken = np.linspace(0, 1, 201)
        gain = taken, curve.gain(taken)
    if 0 < frequency < 1:
        last = _MOST_ODDS * frequency / (_MOST_ODDS * frequency + 1 - frequency)
        thresholds = np.linspace(0, last, 201)
        unwithheld = Curve.of(tested, label) if scores.areas_withheld else curve
        net_benefit = thresholds, unwithheld.net_benefit(thresholds)
    slope, intercept = calibration_estimates(result, label)
    return Curves(
        roc=curve.roc_line(),
        precision_recall=curve.precision_recall_line(),
        calibration=calibration_curve(tested, label),
        histogram=probability_histogram(tested, label),
        net_benefit=net_benefit,
        gain=gain,
        roc_area=curve.roc_area,
        roc_interval=roc_interval(result, label),
        prc_area=curve.prc_area,
        calibration_slope=slope,
        calibration_intercept=intercept,
        frequency=frequency,
        withheld=scores.areas_withheld,
    )


@per_run
def decisions_of(result: Result, label: int) -> Decisions:
    """The decisions between this class and the rest."""
    scores = result.scores
    return Decisions(
        OperatingPoint.of(scores, label, result.costs),
        rate_intervals(result, label),
        _own_threshold(result, label),
        Sweep.of(result.predictions, label, result.costs),
        scores.actual[label] / scores.total,
        result.recipe.costs is not None,
    )


def _own_threshold(result: Result, label: int) -> float | None:
    if result.recipe.threshold and result.recipe.threshold.sensitivity is not None:
        return None  # each fold chose its own
    if result.threshold is None or label == result.positive:
        return result.threshold
    return 1 - result.threshold if len(result.labels) == 2 else None


def threshold_grid(decisions: Decisions, step: int | None) -> Grid:
    """The figures at one of `THRESHOLDS`; or, for None, the run's own with their intervals."""
    point = decisions.at(step)
    cost = "Total cost (TC)" if decisions.has_costs else "Errors per 100 rows"
    rows = [[title, percent(rate)] for title, rate in point.rates.items()]
    rows.append([cost, fixed(point.total_cost, 1)])
    if point.unclassified:
        rows.append(["No answer", percent(point.unclassified)])
    if step is not None:
        title = f"At {trimmed(THRESHOLDS[step], 8)} (optimistic)"
        return Grid("At the threshold", [title, "Value"], rows)
    spans = [*map(percent_span, decisions.own_intervals), "", ""]
    rows = [[*row, interval] for row, interval in zip(rows, spans, strict=False)]
    return Grid("At the threshold", ["The run's own decisions", "Value", "95% CI"], rows)
