"""A run's intervals, in words."""

import math
from typing import Any

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, percent
from fitbench.engine.metrics.thresholds import OperatingPoint
from fitbench.engine.result import Result
from fitbench.engine.studies.intervals import (
    Estimate,
    Interval,
    accuracy_interval,
    calibration_estimates,
    has_intervals,
    is_grouped,
    rate_intervals,
    roc_interval,
    variance_inflation,
)


def span(interval: Interval) -> str:
    """Both ends, as in “0.712–0.804”, or “?” if there is no interval."""
    return "?" if math.isnan(interval.low) else "–".join(map(fixed, interval))


def percent_span(interval: Interval) -> str:
    """Both ends as percentages, as in “71.2–80.4%”, or “?” if there is no interval."""
    if math.isnan(interval.low):
        return "?"
    return f"{fixed(100 * interval.low, 1)}–{percent(interval.high)}"


def estimate_fields(estimates: dict[str, Estimate]) -> dict[str, Any]:
    """For JSON: each value under its key, and its interval under that key with “_interval”."""
    fields: dict[str, Any] = {}
    for key, (value, interval) in estimates.items():
        fields |= {key: value, f"{key}_interval": interval}
    return fields


def interval_grids(result: Result) -> list[Grid]:
    """The intervals and their methods, then why any areas are withheld. None on training rows."""
    if not has_intervals(result):
        return []
    grids = [interval_grid(result)]
    if result.scores.areas_withheld:
        grids.append(Grid("Areas Withheld", ["Reason"], [[result.scores.areas_withheld]]))
    return grids


def interval_grid(result: Result) -> Grid:
    """The scores that a paper reports, each with the ends of its interval and their method."""
    scores, positive = result.scores, result.positive
    name = result.labels[positive]
    for_rates, for_area, for_calibration = interval_methods(result)

    def rate_row(title: str, rate: float, interval: Interval) -> list[str]:
        return [f"{title} (%)", *(fixed(100 * each, 1) for each in (rate, *interval)), for_rates]

    rows = [rate_row("Accuracy", scores.accuracy, accuracy_interval(result))]
    if not scores.areas_withheld:
        area = scores.roc_area[positive], *roc_interval(result, positive)
        rows.append([f"ROC area of {name}", *map(fixed, area), for_area])
    if len(result.labels) == 2 or result.recipe.threshold or result.recipe.preparation.positive:
        rates = OperatingPoint.of(scores, positive, result.costs).rates.items()
        for (title, rate), interval in zip(rates, rate_intervals(result, positive), strict=True):
            rows.append(rate_row(f"{title} for {name}", rate, interval))
        estimates = calibration_estimates(result, positive)
        for title, (value, interval) in zip(("slope", "intercept"), estimates, strict=True):
            rows.append([f"Calibration {title}", *map(fixed, (value, *interval)), for_calibration])
    return Grid("95% Intervals", ["Score", "Value", "From", "To", "Method"], rows)


def interval_methods(result: Result) -> list[str]:
    """The names of the methods for rates, for ROC area and for calibration."""
    if not has_intervals(result):
        return ["None on the training set"] * 3
    is_corrected = variance_inflation(result) > 1
    methods = ["Wilson", "DeLong and Newcombe" if is_corrected else "DeLong", "Sandwich"]
    if is_grouped(result):
        methods = ["Bootstrap by group", "Bootstrap by group", "Sandwich by group"]
    if is_corrected:
        return [f"{method} with Nadeau-Bengio correction" for method in methods]
    return methods
