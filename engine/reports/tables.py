"""The tables of a run's report."""

from collections.abc import Iterator

import numpy as np

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import counted, fixed, percent, trimmed
from fitbench.engine.metrics.costs import thresholds
from fitbench.engine.metrics.scores import Scores, ratio
from fitbench.engine.reports.hba import hba_grids
from fitbench.engine.reports.intervals import interval_grids
from fitbench.engine.reports.repeats import repeat_grids
from fitbench.engine.reports.sampling import rare_class_grids
from fitbench.engine.reports.subgroups import subgroup_grids
from fitbench.engine.result import Result

UNCLASSIFIED_TITLE = "No answer"


def _run_lines(result: Result) -> Iterator[tuple[str, str]]:
    table, recipe = result.table, result.recipe
    yield "Relation", table.name
    yield "Instances", str(len(table))
    yield "Attributes", str(len(table.inputs) + 1)
    yield "Class", table.class_attribute.name
    used = {*table.inputs, table.class_index}
    if left_out := [each.name for i, each in enumerate(table.attributes) if i not in used]:
        yield "Left out", ", ".join(left_out)
    if table.group_index is not None:
        yield "Grouped by", table.attributes[table.group_index].name
    if table.kinship is not None:
        yield "Copies of a row", "kept in one fold"
    yield from recipe.preparation.lines()
    yield "Scheme", recipe.learner.title
    yield from recipe.learner_lines()
    yield from recipe.choosing.lines()
    if recipe.sampler:
        yield "Imbalance", recipe.sampler.title
        yield from recipe.sampler.lines()
    if recipe.hba:
        yield from recipe.hba.lines()
    if recipe.costs or recipe.hba or recipe.threshold or recipe.preparation.positive:
        yield "Positive class", result.labels[result.positive]
    if recipe.costs:
        yield from recipe.costs.lines()
    yield from _threshold_lines(result)
    yield "Test mode", how_tested(result)
    yield from recipe.lines()
    yield "Versions", result.versions


def _threshold_lines(result: Result) -> Iterator[tuple[str, str]]:
    """Where the run does not simply answer the likeliest class."""
    recipe, threshold = result.recipe, result.threshold
    if recipe.threshold and recipe.threshold.sensitivity is not None:
        yield "Target sensitivity", f"{recipe.threshold.sensitivity:g}, on inner folds"
    if threshold is None or not (recipe.cost_aware or recipe.threshold or threshold != 0.5):
        return
    yield "Threshold", f"{result.labels[result.positive]} from a probability of {threshold:.3g}"
    band = thresholds(result.costs, result.positive)
    if recipe.cost_aware and not recipe.weights_by_cost and band and band[0] < threshold:
        yield "No answer", f"between {band[0]:.3g} and {threshold:.3g}"


def how_tested(result: Result) -> str:
    """How the run was tested, and on what part of a test file that overlaps the training rows."""
    method, overlap = result.recipe.test.summary, result.overlap
    if overlap is None:
        return method
    if result.is_on_training:
        return f"training set (optimistic), as {method} holds nothing new"
    return f"{method}, its {counted(overlap.new, 'new row')} only"


def note_grids(result: Result) -> list[Grid]:
    """The notes and checks, if any. Why areas are withheld stands with the intervals instead."""
    notes = [note for note in result.notes if note != result.scores.areas_withheld]
    rows = [[note] for note in (*notes, *result.checks)]
    return [Grid("Notes and checks", ["Note"], rows)] if rows else []


def run_information(result: Result) -> Grid:
    """The data and the recipe, setting by setting."""
    return Grid("Run information", ["Setting", "Value"], list(_run_lines(result)))


def summary(result: Result) -> Grid:
    """The counts, costs and errors over all classes."""
    scores = result.scores

    def count(name: str, weight: float) -> tuple[str, str, str]:
        return name, trimmed(weight), trimmed(100 * weight / scores.total)

    cost_rows = []
    if result.recipe.costs:
        false_positives, false_negatives, _ = scores.mistakes(result.positive)
        baseline = f"Baseline cost, {result.best_constant.in_words(result.labels)}"
        cost_rows = [
            count("False Alarms", false_positives),
            count("Missed Cases", false_negatives),
            ("Total Cost (TC) per 100 rows", trimmed(result.total_cost), ""),
            (baseline, trimmed(result.best_constant.total_cost), ""),
        ]
    rows = [
        count("Correctly Classified Instances", scores.correct),
        count("Incorrectly Classified Instances", scores.incorrect),
        *([count("Instances With No Answer", scores.unclassified)] if scores.unclassified else []),
        *cost_rows,
        ("Kappa statistic", trimmed(scores.kappa), ""),
        ("Mean absolute error", trimmed(scores.mae), ""),
        ("Root mean squared error", trimmed(scores.rmse), ""),
        ("Relative absolute error", "", trimmed(scores.rae)),
        ("Root relative squared error", "", trimmed(scores.rrse)),
        ("Log loss", trimmed(scores.log_loss), ""),
        ("Brier score", trimmed(scores.brier), ""),
        ("Total Number of Instances", trimmed(scores.total), ""),
    ]
    return Grid("Summary", ["Score", "Value", "Percent"], rows)


def per_class(result: Result, beta: float = 1.0) -> Grid:
    """Each class's rates and areas, and their weighted average."""
    scores = result.scores
    columns = {
        "TP Rate": scores.recall,
        "FP Rate": scores.fp_rate,
        "Precision": scores.precision,
        "Recall": scores.recall,
        "F-Measure" if beta == 1 else f"F (β = {beta:g})": scores.f_measure(beta),
        "MCC": scores.mcc,
        "ROC Area": scores.roc_area,
        "PRC Area": scores.prc_area,
    }
    figures = np.column_stack([np.append(each, scores.weighted(each)) for each in columns.values()])
    names = (*result.labels, "Weighted Avg.")
    rows = [[name, *map(fixed, row)] for name, row in zip(names, figures, strict=True)]
    return Grid("Detailed Accuracy By Class", ["Class", *columns], rows)


def shown_actions(scores: Scores) -> np.ndarray:
    """The confusion matrix, with its column for unclassified rows if there are any."""
    return scores.actions if scores.unclassified else scores.confusion


def confusion(result: Result, as_percentages: bool = False) -> Grid:
    """With totals. Percentages are of the true class."""
    counts = shown_actions(result.scores)
    actions = (*result.labels, UNCLASSIFIED_TITLE)[: counts.shape[1]]
    counts = np.vstack([counts, counts.sum(axis=0)])
    counts = np.column_stack([counts, counts.sum(axis=1)])
    if as_percentages:
        counts = ratio(counts, counts[:, -1:])
    # Most cells of a large matrix repeat, so each figure is spelled once.
    figures, cells = np.unique(counts, return_inverse=True)
    spelled = np.array([percent(x) if as_percentages else trimmed(x, 2) for x in figures], object)
    names = (*result.labels, "Total")
    rows = [[name, *row] for name, row in zip(names, spelled[cells], strict=True)]
    return Grid("Confusion Matrix", ["True \\ predicted", *actions, "Total"], rows)


def wrapper_blocks(result: Result) -> list[Block]:
    """What the parts around the learner did."""
    details = result.description.details
    grids = [block for detail in details for block in detail.blocks(result.terms)]
    grids += [*rare_class_grids(result), *hba_grids(result)]
    if result.choices:
        keys = list(dict.fromkeys(key for each in result.choices for key in each))
        folds = [*map(str, range(1, len(result.choices))), "All rows"]
        rows = [
            [fold, *(each.get(key, "") for key in keys)]
            for fold, each in zip(folds, result.choices, strict=True)
        ]
        grids.append(Grid("Chosen in each fold", ["Fold", *keys], rows))
    return grids


def score_grids(result: Result) -> list[Grid]:
    """The summary, the intervals, the per-class table and the confusion matrix."""
    return [
        summary(result),
        *repeat_grids(result),
        *interval_grids(result),
        per_class(result),
        confusion(result),
        *subgroup_grids(result),
    ]


def study_blocks(result: Result) -> list[Block]:
    """The findings of every study that the run holds."""
    return [
        block for findings in list(result.studies.values()) for block in findings.blocks(result)
    ]
