"""The scores of a repeated percentage split, split by split."""

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.cache import per_run
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.data.evaluation_methods import is_repeated_split
from fitbench.engine.data.splits import positions_by_fold
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.result import Result


@per_run
def scores_by_split(result: Result) -> list[Scores]:
    """The scores of each split that tested a row with a class. None unless it was repeated."""
    if not is_repeated_split(result.recipe.test):
        return []
    tested = result.predictions
    parts = (tested.take(positions) for positions in positions_by_fold(tested.splits))
    return [Scores(part) for part in parts if part.weights.any()]


def accuracy_by_split(result: Result) -> Floats:
    """The accuracy of each of `scores_by_split`."""
    return np.array([scores.accuracy for scores in scores_by_split(result)])


def mean_and_deviation(values: Floats) -> tuple[float, float]:
    """Of the values that are defined. Either is NaN if they are too few."""
    known = values[~np.isnan(values)]
    mean = float(known.mean()) if len(known) else np.nan
    return mean, float(known.std(ddof=1)) if len(known) > 1 else np.nan


def repeat_grids(result: Result) -> list[Grid]:
    """The mean and standard deviation of the main scores, if the split was repeated."""
    by_split, positive = scores_by_split(result), result.positive
    if not by_split:
        return []
    areas = [scores.roc_area[positive] for scores in by_split]
    rows = [
        _row("Accuracy (%)", 100 * accuracy_by_split(result), 2),
        _row("Kappa", np.array([scores.kappa for scores in by_split]), 3),
        _row(f"ROC area of {result.labels[positive]}", np.array(areas), 3),
    ]
    header = ["Score", "Mean", "Std. dev.", "Lowest", "Highest"]
    return [Grid(f"Over {len(by_split)} Splits", header, rows)]


def _row(title: str, values: Floats, places: int) -> list[str]:
    figures = *mean_and_deviation(values), np.fmin.reduce(values), np.fmax.reduce(values)
    return [title, *(fixed(figure, places) for figure in figures)]
