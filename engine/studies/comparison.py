"""Runs on the same folds, side by side, and each tested against one of them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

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

    @property
    def reference(self) -> Entry:
        """The entry that the others are tested against."""
        return next(entry for entry in self.entries if entry.is_reference)

    def standing(self, entry: Entry) -> int:
        """1 if it is clearly better than the reference, −1 if clearly worse, else 0."""
        if not entry.adjusted_p < LEVEL:
            return 0
        return 1 if (entry.difference < 0) == self.measure.lower_is_better else -1


def compare(runs: Mapping[Result, str], reference: Result, measure: Measure) -> Comparison:
    """`runs` gives each run's title. All are scored by the reference's positive class and costs."""
    matching = [run for run in runs if same_folds(run, reference)]
    others = {run: same_data(run, reference) for run in runs if run not in matching}
    reason = obstacle(reference)
    tested = reference.predictions
    withheld = reference.scores.areas_withheld if measure in (ROC_AREA, PRC_AREA) else ""
    folds = [np.arange(len(tested))] if reason else positions_by_fold(tested.splits)

    def score(predictions: Predictions) -> Floats:
        parts = (Scores(predictions.take(fold), withheld) for fold in folds)
        return np.array([measure.of(part, reference.positive, reference.costs) for part in parts])

    baseline_title, baseline = _baseline(reference, measure)
    scores = np.array([*(score(run.predictions) for run in matching), score(baseline)])
    defined = ~np.isnan(scores).any(axis=0)
    titles = [*(runs[run] for run in matching), baseline_title]
    at = matching.index(reference)
    entries = [Entry(title, scores[i, defined], i == at) for i, title in enumerate(titles)]
    entries = [replace(each, difference=each.mean - entries[at].mean) for each in entries]
    skipped = 0 if reason else len(folds) - int(defined.sum())
    if not reason and defined.sum() < 2:
        reason = "this measure is defined in fewer than two folds"
    if not reason:
        entries = _tested(entries, entries[at], _parts(reference))
    return Comparison(
        measure,
        reference.labels[reference.positive],
        entries,
        reason,
        skipped,
        [runs[run] for run, alike in others.items() if alike],
        [runs[run] for run, alike in others.items() if not alike],
        withheld,
    )


def _baseline(reference: Result, measure: Measure) -> tuple[str, Predictions]:
    """The title and the answers of what every run should beat by this measure."""
    tested = reference.predictions
    even = np.broadcast_to(1 / tested.shares.shape[1], tested.shares.shape)
    if measure is not TOTAL_COST or reference.recipe.costs is None:
        return "Majority baseline", replace(tested, shares=even, decisions=tested.majority)
    label = reference.best_constant.label
    decisions = np.full(len(tested), UNCLASSIFIED if label is None else label)
    title = f"Baseline: {reference.best_constant.in_words(reference.labels)}"
    return title, replace(tested, shares=even, decisions=decisions)


def _parts(result: Result) -> float:
    """How many test sets the rows would fill: the number of folds, or about 3 for a 66% split."""
    test = result.recipe.test
    if isinstance(test, CrossValidation):
        return test.folds
    assert isinstance(test, PercentageSplit)
    labelled = int(np.count_nonzero(result.table.classes != NO_CLASS))
    tested = len(result.predictions) / test.repeats
    return max(labelled, tested + 1) / tested


def _tested(entries: list[Entry], reference: Entry, folds: float) -> list[Entry]:
    rivals = [entry for entry in entries if entry is not reference]
    differences = [entry.values - reference.values for entry in rivals]
    tests = [corrected_t_test(each, cast(int, folds)) for each in differences]  # need not be whole
    adjusted = holm(np.array([p for _, p in tests]))
    tested = (
        replace(entry, t=t, p=p, adjusted_p=raised)
        for entry, (t, p), raised in zip(rivals, tests, adjusted, strict=True)
    )
    return [entry if entry is reference else next(tested) for entry in entries]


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
