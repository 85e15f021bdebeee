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
)


def span(interval: Interval) -> str:
    return "?" if math.isnan(interval.low) else "–".join(map(fixed, interval))


def interval_grids(result: Result) -> list[Grid]:
    """One grid, or none for the training set."""
    if not has_intervals(result):
        return []
    scores, positive = result.scores, result.positive
    accuracy = (fixed(100 * each, 1) for each in (scores.accuracy, *accuracy_interval(result)))
    area = map(fixed, (scores.roc_area[positive], *roc_interval(result, positive)))
    methods = ["Bootstrap by group"] * 2 if is_grouped(result) else ["Wilson", "DeLong"]
    rows = [
        ["Accuracy (%)", *accuracy, methods[0]],
        [f"ROC area of {result.labels[positive]}", *area, methods[1]],
    ]
    return [Grid("95% Intervals", ["Score", "Value", "From", "To", "Method"], rows)]
