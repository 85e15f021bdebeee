"""A run's intervals, in words."""

import math

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.result import Result
from fitbench.engine.studies.intervals import (
    Interval,
    accuracy_interval,
    has_intervals,
    is_grouped,
    roc_interval,
    variance_inflation,
)


def span(interval: Interval) -> str:
    """Both ends, as in “0.712–0.804”, or “?” if there is no interval."""
    return "?" if math.isnan(interval.low) else "–".join(map(fixed, interval))


def interval_grids(result: Result) -> list[Grid]:
    """The intervals and their methods, then why any areas are withheld. None on training rows."""
    if not has_intervals(result):
        return []
    scores, positive = result.scores, result.positive
    accuracy = (fixed(100 * each, 1) for each in (scores.accuracy, *accuracy_interval(result)))
    area = map(fixed, (scores.roc_area[positive], *roc_interval(result, positive)))
    methods = _methods(result)
    rows = [
        ["Accuracy (%)", *accuracy, methods[0]],
        [f"ROC area of {result.labels[positive]}", *area, methods[1]],
    ]
    header = ["Score", "Value", "From", "To", "Method"]
    if scores.areas_withheld:
        reason = Grid("Areas Withheld", ["Reason"], [[scores.areas_withheld]])
        return [Grid("95% Intervals", header, rows[:1]), reason]
    return [Grid("95% Intervals", header, rows)]


def _methods(result: Result) -> list[str]:
    """The names of the methods for accuracy and for ROC area."""
    is_corrected = variance_inflation(result) > 1
    methods = ["Wilson", "DeLong and Newcombe" if is_corrected else "DeLong"]
    if is_grouped(result):
        methods = ["Bootstrap by group"] * 2
    if is_corrected:
        return [f"{method} with Nadeau-Bengio correction" for method in methods]
    return methods
