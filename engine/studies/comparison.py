"""Runs on the same folds, side by side, and each tested against one of them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.cells import are_equal
from fitbench.engine.data.evaluation_methods import (
    CrossValidation,
    PercentageSplit,
    SuppliedFile,
    is_repeated_split,
)
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import positions_by_fold, units
from fitbench.engine.data.table import NO_CLASS, Table
from fitbench.engine.learners.majority import Majority
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.metrics.measures import PRC_AREA, ROC_AREA, TOTAL_COST, Measure
from fitbench.engine.metrics.predictions import UNCLASSIFIED, Predictions
from fitbench.engine.metrics.scores import Scores
from fitbench.engine.metrics.significance import LEVEL, corrected_t_test, holm
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result

RIVALS = "tree", "ripper", "svm", "ann", "logistic", "naive-bayes", "knn", "forest", "adaboost"
"""The kinds that “Run all learners” tries. Each further one would weaken Holm's test of all."""


def same_data(first: Result, second: Result) -> bool:
    """The same classes of the same rows, even if their file was opened twice."""
    return (
        first.table.class_attribute.name == second.table.class_attribute.name
        and first.labels == second.labels
        and _test_file(first) == _test_file(second)
        and _same_cells(first.source, second.source)
    )


def same_folds(first: Result, second: Result) -> bool:
    """Whether both runs tested the same rows in the same folds, so that their scores pair up."""
    return same_data(first, second) and all(
        np.array_equal(getattr(first.predictions, name), getattr(second.predictions, name))
        for name in ("rows", "splits", "truth", "weights")
    )


def _test_file(result: Result) -> Path | None:
    return result.recipe.test.path if isinstance(result.recipe.test, SuppliedFile) else None


def _same_cells(first: Table, second: Table) -> bool:
    return first is second or are_equal(first.values, second.values)


def obstacle(result: Result) -> str:
    """Why this run's way of testing allows no t-test, or ""."""
    test = result.recipe.test
    if result.is_on_training:
        return "scores on the training set reward memorising, and say nothing of new rows"
    if result.scores.areas_withheld or (
        isinstance(test, CrossValidation) and test.folds > units(Sample.of(result.table)).max()
    ):
        return "leave-one-out trains nearly the same model each time, so its spread is no guide"
    if not isinstance(test, CrossValidation) and not is_repeated_split(test):
        return "a single split gives one score for each run, and no spread to judge it by"
    return ""


@dataclass(frozen=True)
class Entry:
    """One line of a comparison. What is not tested is NaN."""

    title: str
    values: Floats  # one per fold in which the measure is defined, or one for all rows
    is_reference: bool = False
    is_constant: bool = False  # it gives every row one answer, as the majority baseline does
    difference: float = math.nan  # from the reference
    t: float = math.nan
    p: float = math.nan
    adjusted_p: float = math.nan

    @property
    def mean(self) -> float:
        """The mean over the folds."""
        return float(self.values.mean()) if len(self.values) else math.nan

    @property
    def spread(self) -> float:
        """The standard deviation over the folds."""
        return float(self.values.std(ddof=1)) if len(self.values) > 1 else math.nan


@dataclass(frozen=True)
class Comparison:
    """Runs on the same folds and a baseline, scored by one measure."""

    measure: Measure
    positive: str
    entries: list[Entry]
    obstacle: str  # why nothing is tested, or ""
    skipped_folds: int  # in which the measure is undefined
    other_folds: list[str]  # the titles of runs that are left out
    other_data: list[str]
    withheld: str  # why no run has a figure for the measure, or ""
    is_corrected: bool  # by Holm's method

    @property
    def reference(self) -> Entry:
        """The entry that the others are tested against."""
        return next(entry for entry in self.entries if entry.is_reference)

    def standing(self, entry: Entry) -> int:
        """1 if it is clearly better than the reference, −1 if clearly worse, else 0."""
        return standing(entry, self.measure)


def standing(entry: Entry, measure: Measure) -> int:
    """1 if a tested entry is clearly better than its reference, −1 if clearly worse, else 0."""
    if not entry.adjusted_p < LEVEL:
        return 0
    return 1 if (entry.difference < 0) == measure.lower_is_better else -1


def is_constant(recipe: Recipe) -> bool:
    """Whether the recipe is a baseline, which gives every row the same answer."""
    return isinstance(recipe.learner, Majority) and not recipe.hba


def scores_by_fold(
    reference: Result, predictions: Predictions, measures: Sequence[Measure], costs: Floats
) -> Floats:
    """Measures × the reference run's folds; or × all its rows at once, if it allows no test."""
    tested, withheld = reference.predictions, reference.scores.areas_withheld
    folds = [np.arange(len(tested))] if obstacle(reference) else positions_by_fold(tested.splits)
    parts = [Scores(predictions.take(fold), withheld) for fold in folds]
    return np.array(
        [[each.of(part, reference.positive, costs) for part in parts] for each in measures]
    )


def compare(
    runs: Mapping[Result, str], reference: Result, measure: Measure, is_corrected: bool = True
) -> Comparison:
    """`runs` gives each run's title. All are scored by the reference's positive class and costs."""
    matching = [run for run in runs if same_folds(run, reference)]
    others = {run: same_data(run, reference) for run in runs if run not in matching}
    reason = obstacle(reference)
    withheld = reference.scores.areas_withheld if measure in (ROC_AREA, PRC_AREA) else ""

    def score(predictions: Predictions) -> Floats:
        return scores_by_fold(reference, predictions, [measure], reference.costs)[0]

    baseline_title, baseline = baseline_for(reference, measure)
    scores = np.array([*(score(run.predictions) for run in matching), score(baseline)])
    defined = ~np.isnan(scores).any(axis=0)
    titles = [*(runs[run] for run in matching), baseline_title]
    at = matching.index(reference)
    constant = [*(is_constant(run.recipe) for run in matching), True]
    entries = [
        Entry(each, scores[i, defined], i == at, constant[i]) for i, each in enumerate(titles)
    ]
    entries = [replace(each, difference=each.mean - entries[at].mean) for each in entries]
    skipped = 0 if reason else int(np.count_nonzero(~defined))
    if not reason and defined.sum() < 2:
        reason = "this measure is defined in fewer than two folds"
    if not reason:
        entries = tested_against(entries, parts_of(reference), is_corrected)
    return Comparison(
        measure,
        reference.labels[reference.positive],
        entries,
        reason,
        skipped,
        [runs[run] for run, alike in others.items() if alike],
        [runs[run] for run, alike in others.items() if not alike],
        withheld,
        is_corrected,
    )


def baseline_for(reference: Result, measure: Measure) -> tuple[str, Predictions]:
    """The title and the answers of what every run should beat by this measure."""
    tested = reference.predictions
    # No constant probabilities have a lower log loss or Brier score than the classes' frequencies.
    frequencies = reference.scores.actual / reference.scores.total
    constant = np.broadcast_to(frequencies, tested.shares.shape)
    if measure is not TOTAL_COST or reference.recipe.costs is None:
        return "Majority baseline", replace(tested, shares=constant, decisions=tested.majority)
    label = reference.best_constant.label
    decisions = np.full(len(tested), UNCLASSIFIED if label is None else label)
    title = f"Baseline: {reference.best_constant.in_words(reference.labels)}"
    return title, replace(tested, shares=constant, decisions=decisions)


def parts_of(result: Result) -> float:
    """How many test sets the rows would fill: the number of folds, or about 3 for a 66% split."""
    test = result.recipe.test
    if isinstance(test, CrossValidation):
        return test.folds
    assert isinstance(test, PercentageSplit)
    labelled = int(np.count_nonzero(result.table.classes != NO_CLASS))
    tested = len(result.predictions) / test.repeats
    return max(labelled, tested + 1) / tested


def tested_against(entries: list[Entry], parts: float, is_corrected: bool) -> list[Entry]:
    """The entries, each tested against the one that is the reference.

    Holm's correction covers the comparisons among real learners. One with a constant baseline
    stands alone, so that its verdict never depends on which other runs there are.
    """
    reference = next(entry for entry in entries if entry.is_reference)
    tested, family = list(entries), []
    for place, entry in enumerate(entries):
        if entry is reference:
            continue
        t, p = corrected_t_test(entry.values - reference.values, parts)
        difference = entry.mean - reference.mean
        tested[place] = replace(entry, difference=difference, t=t, p=p, adjusted_p=p)
        if is_corrected and not entry.is_constant and not reference.is_constant:
            family.append(place)
    for place, raised in zip(family, holm(np.array([tested[at].p for at in family])), strict=True):
        tested[place] = replace(tested[place], adjusted_p=raised)
    return tested


def rival_recipes(reference: Result) -> tuple[list[Recipe], list[str]]:
    """The run's recipe with each other of the `RIVALS`, and why any is replaced or left out."""
    recipe, sample = reference.recipe, Sample.of(reference.table)
    # Unless it decides by cost, the majority class is the baseline that is always shown.
    wanted = (*RIVALS, "majority") if recipe.cost_aware else RIVALS
    recipes, cautions = [], []
    for name, kind in LEARNERS.items():
        if name not in wanted or isinstance(recipe.learner, kind):
            continue
        learner = kind()
        caution = learner.caution(sample)
        rival = recipe.with_learner(caution.alternative if caution else learner)
        refusal = rival.assembled().refusal(sample)
        if refusal:
            cautions.append(f"{learner.name} is left out. {refusal}")
            continue
        if caution:
            cautions.append(f"{caution.alternative.name} runs in place of {learner.name}.")
            cautions.append(caution.message)
        recipes.append(rival)
    return recipes, cautions
