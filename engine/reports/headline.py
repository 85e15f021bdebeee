"""The few figures that say how a run went."""

import math
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.numbers import counted, fixed, percent, trimmed
from fitbench.engine.data.table import NO_CLASS
from fitbench.engine.metrics.measures import ACCURACY, ROC_AREA, TOTAL_COST, Measure
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.reports.intervals import span
from fitbench.engine.reports.repeats import accuracy_by_split, mean_and_deviation
from fitbench.engine.result import Result
from fitbench.engine.studies.comparison import baseline_for
from fitbench.engine.studies.intervals import accuracy_interval, roc_interval


@dataclass(frozen=True)
class Figure:
    """One tile of the headline. `help` explains it in full sentences."""

    title: str
    value: str
    detail: str  # up to two short lines
    help: str


def headline(result: Result, with_area: bool = False) -> list[Figure]:
    """The leading measure, its baseline, and then the other figures that every run shows.

    `with_area` adds the ROC area, unless that leads.
    """
    measure = result.measure
    accuracy, *training = _accuracies(result)
    cost = [_total_cost(result)] if result.recipe.costs else []
    if measure is ACCURACY:
        figures = [accuracy, _majority_baseline(result), *cost, *training]
    elif measure is TOTAL_COST:
        figures = [_total_cost(result), _baseline_cost(result), accuracy, *training]
    else:
        leading = roc_figure(result) if measure is ROC_AREA else _score(result, measure)
        figures = [leading, _baseline_score(result, measure), accuracy, *(cost or training)]
    if with_area and measure is not ROC_AREA:
        figures.append(roc_figure(result))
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
        _titled(result, ROC_AREA.title),
        fixed(result.scores.roc_area[positive]),
        f"of {result.labels[positive]}\n"
        + ("no interval" if math.isnan(interval.low) else f"95% CI {span(interval)}"),
        "The chance that a row of this class is given a higher probability of it than another row.",
    )


def _titled(result: Result, title: str) -> str:
    return f"{title} (optimistic)" if result.is_on_training else title


def _score(result: Result, measure: Measure) -> Figure:
    score = measure.of(result.scores, result.positive, result.costs)
    rows = f"of {result.labels[result.positive]}" if measure.of_positive else "of all classes"
    return Figure(
        _titled(result, measure.title),
        fixed(score, measure.places),
        f"{rows}\n{'lower' if measure.lower_is_better else 'higher'} is better",
        "The measure that was chosen to lead.",
    )


def _baseline_score(result: Result, measure: Measure) -> Figure:
    _, answers = baseline_for(result, measure)
    score = measure.of(Scores(answers), result.positive, result.costs)
    return Figure(
        f"Baseline {measure.title}",
        fixed(score, measure.places),
        f"the commonest class,\nright for {percent(result.scores.baseline)}",
        "The score of always answering the commonest class, with the classes' frequencies as "
        "probabilities. A useful run does better.",
    )


def _total_cost(result: Result) -> Figure:
    counts = result.scores.mistakes(result.positive)
    alarms, missed, unanswered = (trimmed(count, 1) for count in counts)
    detail = f"{alarms} false alarm{'' if alarms == '1' else 's'}\n{missed} missed"
    if result.scores.unclassified:
        detail += f", {unanswered} no answer"
    return Figure(
        _titled(result, TOTAL_COST.title),
        fixed(result.total_cost, 1),
        detail,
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
