"""The few figures that say how a run went."""

import math
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.numbers import counted, fixed, percent, trimmed
from fitbench.engine.data.table import NO_CLASS
from fitbench.engine.reports.intervals import span
from fitbench.engine.reports.repeats import accuracy_by_split, mean_and_deviation
from fitbench.engine.result import Result
from fitbench.engine.studies.intervals import accuracy_interval, roc_interval


@dataclass(frozen=True)
class Figure:
    """One tile of the headline. `help` explains it in full sentences."""

    title: str
    value: str
    detail: str  # up to two short lines
    help: str


def headline(result: Result) -> list[Figure]:
    """The figures in the order shown. With costs, the baseline is a cost and not an accuracy."""
    accuracy, *training = _accuracies(result)
    if result.recipe.costs:
        figures = [accuracy, *training, _total_cost(result), _baseline_cost(result)]
    else:
        figures = [accuracy, _majority_baseline(result), *training]
    unlabelled = unlabelled_figure(result)
    return figures if unlabelled is None else [*figures, unlabelled]


def unlabelled_figure(result: Result) -> Figure | None:
    """How many rows have no class, if most of the tested or the training table's have none."""
    for table in (result.tested, result.table):
        count = np.count_nonzero(table.classes == NO_CLASS)
        if 2 * count > len(table):
            return Figure(
                "Rows with no class",
                percent(count / len(table)),
                f"{count:,} of {len(table):,}\nare left out",
                f"Most rows of {table.name} have no class: {count:,} of {len(table):,} have no "
                f"value for “{table.class_attribute.name}”. The scores rest on the others alone.",
            )
    return None


def roc_figure(result: Result) -> Figure:
    """The positive class's ROC area with its interval, or why it is withheld."""
    if result.scores.areas_withheld:
        detail = "it is biased by\nleaving one out"
        return Figure("ROC area", "Withheld", detail, result.scores.areas_withheld)
    positive = result.positive
    interval = roc_interval(result, positive)
    return Figure(
        "ROC area",
        fixed(result.scores.roc_area[positive]),
        f"of {result.labels[positive]}\n"
        + ("no interval" if math.isnan(interval.low) else f"95% CI {span(interval)}"),
        "The chance that a row of this class is given a higher probability of it than another row.",
    )


def _total_cost(result: Result) -> Figure:
    fp, fn, uc = (trimmed(count, 1) for count in result.scores.mistakes(result.positive))
    return Figure(
        "Total cost (TC)",
        fixed(result.total_cost, 1),
        f"FP {fp}, FN {fn}\nunclassified {uc}",
        f"The mean cost of 100 rows. The positive class is {result.labels[result.positive]}.",
    )


def _baseline_cost(result: Result) -> Figure:
    return Figure(
        "Baseline cost",
        fixed(result.best_constant.total_cost, 1),
        f"best fixed answer:\n{result.best_constant.in_words(result.labels)}",
        "The least total cost of giving every tested row the same answer. A useful run costs less.",
    )


def _majority_baseline(result: Result) -> Figure:
    return Figure(
        "Majority baseline",
        percent(result.scores.baseline),
        "always answering the\ncommonest class",
        "The accuracy of always answering the training rows' commonest class.",
    )


def _accuracies(result: Result) -> list[Figure]:
    scores = result.scores
    right = f"{trimmed(scores.correct, 2)} of {trimmed(scores.total, 2)} right"
    on_training = "The model has seen these rows, so new rows will score lower."
    overlap = result.overlap.note(result.tested.name) if result.overlap else ""
    if result.is_on_training:
        title = "Training accuracy (optimistic)"
        if overlap:
            right += "\nno test row is new"
            on_training = overlap
        return [Figure(title, percent(scores.accuracy), right, on_training)]
    by_split = accuracy_by_split(result)
    if len(by_split):
        _, deviation = mean_and_deviation(by_split)
        right = f"SD {fixed(100 * deviation, 1)} over {len(by_split)} splits"
    low, high = accuracy_interval(result)
    gap = 100 * (result.training_accuracy - scores.accuracy)
    title = "Held-out accuracy"
    if result.overlap:
        title = f"Accuracy on {counted(result.overlap.new, 'new row')}"
    return [
        Figure(
            title,
            percent(scores.accuracy),
            f"{right}\n95% CI {fixed(100 * low, 1)}–{percent(high)}",
            overlap or f"On rows that the model had not seen, by {result.recipe.test.summary}.",
        ),
        Figure(
            "Training accuracy",
            percent(result.training_accuracy),
            f"{fixed(abs(gap), 1)} points\n{'below' if gap < 0 else 'above'} held-out",
            on_training + " A wide gap is the sign of overfitting.",
        ),
    ]
