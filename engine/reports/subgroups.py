"""A run's scores in each subgroup of its tested rows, with intervals."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from fitbench.engine.core.cache import per_run
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.data.subgroups import subgroups
from fitbench.engine.reports.intervals import estimate_fields
from fitbench.engine.result import Result
from fitbench.engine.studies.intervals import (
    Estimate,
    accuracy_interval,
    rate_estimates,
    roc_interval,
)

_COLUMNS = {  # the title, and whether it is shown as a percentage
    "roc_area": ("ROC area", False),
    "accuracy": ("Accuracy (%)", True),
    "sensitivity": ("Sensitivity (%)", True),
    "specificity": ("Specificity (%)", True),
}


@dataclass(frozen=True)
class Subgroup:
    """The scores of the rows with one value. Counts are of distinct rows, whatever the repeats."""

    value: str
    rows: int
    positives: int
    scores: dict[str, Estimate]  # by their keys in JSON


@per_run
def subgroup_scores(result: Result, name: str) -> list[Subgroup]:
    """For each value of this column that tested rows have."""
    tested = result.predictions
    return [
        _scored(value, replace(result, predictions=tested.take(is_held)))
        for value, is_held in subgroups(result.tested, tested.rows, name).items()
        if tested.weights[is_held].any()
    ]


def _scored(value: str, part: Result) -> Subgroup:
    tested, positive = part.predictions, part.positive
    scores = {
        "roc_area": Estimate(part.scores.curve(positive).roc_area, roc_interval(part, positive)),
        "accuracy": Estimate(part.scores.accuracy, accuracy_interval(part)),
    }
    scores |= rate_estimates(part)
    positives = np.unique(tested.rows[tested.truth == positive])
    return Subgroup(value, len(np.unique(tested.rows)), len(positives), scores)


def subgroup_grid(result: Result, name: str) -> Grid:
    """A row for each subgroup."""
    rows = []
    for each in subgroup_scores(result, name):
        cells = [_cell(each.scores[key], is_rate) for key, (_, is_rate) in _COLUMNS.items()]
        rows.append([each.value, str(each.rows), str(each.positives), *cells])
    positives = f"Rows of {result.labels[result.positive]}"
    header = [name, "Rows", positives, *(title for title, _ in _COLUMNS.values())]
    return Grid(f"Scores by {name}, with 95% intervals", header, rows)


def subgroup_grids(result: Result) -> list[Grid]:
    """The table that the run's recipe asks for, if any."""
    return [subgroup_grid(result, result.recipe.subgroup)] if result.recipe.subgroup else []


def _cell(estimate: Estimate, is_rate: bool) -> str:
    value, low, high = (
        fixed(100 * each, 1) if is_rate else fixed(each)
        for each in (estimate.value, *estimate.interval)
    )
    return value if math.isnan(estimate.interval.low) else f"{value} ({low}–{high})"


def subgroup_records(result: Result, name: str) -> list[dict[str, Any]]:
    """The subgroups, for JSON."""
    return [
        {"value": each.value, "rows": each.rows, "positives": each.positives}
        | estimate_fields(each.scores)
        for each in subgroup_scores(result, name)
    ]
