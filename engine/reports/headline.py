"""The few figures that say how a run went."""

import math
from dataclasses import dataclass

from fitbench.engine.core.numbers import fixed, percent, trimmed
from fitbench.engine.data.evaluation_methods import OnTraining
from fitbench.engine.reports.intervals import span
from fitbench.engine.result import Result
from fitbench.engine.studies.intervals import accuracy_interval, roc_interval


@dataclass(frozen=True)
class Figure:
    title: str
    value: str
    detail: str  # up to two short lines
    help: str


def headline(result: Result) -> list[Figure]:
    return _accuracies(result) + ([_total_cost(result)] if result.recipe.costs else [])


def roc_figure(result: Result) -> Figure:
    positive = result.positive
    interval = roc_interval(result, positive)
    return Figure(
        "ROC area",
        fixed(result.scores.roc_area[positive]),
        f"of {result.labels[positive]}\n"
        + ("no interval" if math.isnan(interval.low) else f"95% CI {span(interval)}"),
        "The chance that a row of this class gets a higher share of it than another row does.",
    )


def _total_cost(result: Result) -> Figure:
    fp, fn, uc = (trimmed(count, 1) for count in result.scores.mistakes(result.positive))
    return Figure(
        "Total cost (TC)",
        fixed(result.total_cost, 1),
        f"FP {fp}, FN {fn}\nunclassified {uc}",
        f"The mean cost of 100 rows. The positive class is {result.labels[result.positive]}.",
    )


def _accuracies(result: Result) -> list[Figure]:
    scores = result.scores
    right = f"{trimmed(scores.correct, 2)} of {trimmed(scores.total, 2)} right"
    baseline = Figure(
        "Majority baseline",
        percent(scores.baseline),
        "always answering the\ncommonest class",
        "The accuracy of always answering the training rows' commonest class.",
    )
    on_training = "The model has seen these rows, so new rows will score lower."
    if isinstance(result.recipe.test, OnTraining):
        title = "Training accuracy (optimistic)"
        return [Figure(title, percent(scores.accuracy), right, on_training), baseline]
    low, high = accuracy_interval(result)
    gap = 100 * (result.training_accuracy - scores.accuracy)
    return [
        Figure(
            "Held-out accuracy",
            percent(scores.accuracy),
            f"{right}\n95% CI {fixed(100 * low, 1)}–{percent(high)}",
            f"On rows that the model had not seen, by {result.recipe.test.summary}.",
        ),
        baseline,
        Figure(
            "Training accuracy",
            percent(result.training_accuracy),
            f"{fixed(abs(gap), 1)} points\n{'below' if gap < 0 else 'above'} held-out",
            on_training + " A wide gap is the sign of overfitting.",
        ),
    ]
