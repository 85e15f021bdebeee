"""Permutation importance: what held-out rows lose when one attribute is shuffled among them."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.chart import MOST_NAMED_ROWS, Chart, Series
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import counted, fixed
from fitbench.engine.core.stored import stored
from fitbench.engine.data.evaluation_methods import (
    CrossValidation,
    EvaluationMethod,
    LeaveOneOut,
    OnTraining,
    PercentageSplit,
)
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.model import Model
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Findings, Result
from fitbench.engine.studies.base import Study
from fitbench.engine.studies.error_graph import MOST_FOLDS, study_folds
from fitbench.engine.studies.explain.folds import Fold, folds_of
from fitbench.engine.studies.explain.mixing import MOST_APART, SHORTLIST, columns_read
from fitbench.engine.studies.explain.shuffling import Rises, Shuffling, means_and_spreads
from fitbench.engine.workers import Job
from fitbench.engine.workers.plan import Plan


@stored("importances")
@dataclass(frozen=True, eq=False)
class Importances(Findings):
    """The attributes, from the most relied on to the least."""

    names: tuple[str, ...]
    rises: Floats  # attributes × (Brier score, the run's loss)
    spreads: Floats  # the same shape: two standard errors
    method: str  # which rows were shuffled, in words

    def blocks(self, result: Result) -> list[Block]:
        return [self.chart(result)]

    def chart(self, result: Result, by_loss: bool = False) -> Chart:
        """A bar for each leading attribute: its rise in Brier score, or in the run's loss."""
        which = int(by_loss)
        titles = "Rise in Brier score", f"Rise in {result.terms.loss}"
        order = np.argsort(-self.rises[:, which], stable=True)
        lines = [
            [self.names[at], *self._figures(at, 0, 4), *self._figures(at, 1, 2)] for at in order
        ]
        header = ["Attribute", titles[0], "±", titles[1], "±"]
        shown = order[:MOST_NAMED_ROWS]
        rises, spreads = self.rises[shown, which], self.spreads[shown, which]
        whiskers = np.column_stack([rises - spreads, rises + spreads])
        bars = Series.in_rows("", rises, "right", "row-bars", whiskers)
        caption = (
            f"{self.method} The Brier score is the probabilities' mean squared error; ± is two "
            "standard errors. Attributes that can stand in for each other may all score low."
        )
        x_title = f"{titles[which]} when the attribute is shuffled"
        if len(shown) < len(order):
            x_title += f": the {len(shown)} largest of {len(order):,}"
        return Chart(
            Importance.title,
            x_title,
            "",
            (bars,),
            Grid(Importance.title, header, lines),
            caption,
            row_names=tuple(self.names[at] for at in shown),
        )

    def _figures(self, attribute: int, which: int, places: int) -> list[str]:
        return [fixed(each[attribute, which], places) for each in (self.rises, self.spreads)]


class Importance(Study):
    """Shuffles each attribute among rows that the model has not seen, and scores them again."""

    title = "Permutation importance"
    name = "importance"

    def refusal(self, result: Result) -> str:
        if not columns_read(result.table, result.recipe.preparation):
            return "This run has no attribute in use."
        return ""

    def fits(self, result: Result) -> int:
        folds = _way_of_testing(result).models(result.table) - 1
        return folds * result.recipe.fits(result.table)

    def plan(self, result: Result) -> Plan[Findings]:
        table, recipe, test = result.table, result.recipe, _way_of_testing(result)
        columns = columns_read(table, recipe.preparation)
        folds = folds_of(table, recipe, test)
        held_out = [len(fold.held_out) for fold in folds] or [len(result.predictions)]
        shuffling = Shuffling.planned(table, columns, held_out, result.costs, recipe.seed)
        jobs: list[Job] = [(_fold, table, recipe, fold, shuffling) for fold in folds]
        if not folds:
            scored = result.tested, result.predictions.rows
            jobs = [(_test_file, table, recipe, result.model, *scored, shuffling)]

        def finish(results: list[Rises | None], seconds: float) -> Findings:
            parts = [part for part in results if part]
            if not parts:
                raise InputError("There are too few rows with a class to hold any out.")
            names, rises, spreads = means_and_spreads(parts)
            method = _method(result, test, parts, shuffling)
            return Importances(names, rises, spreads, method)

        return Plan(jobs, finish, lambda _: f"Shuffling the attributes of {recipe.name}")


def _way_of_testing(result: Result) -> EvaluationMethod:
    """The run's own; but new folds if it has no unseen rows, or too many folds to fit again."""
    test = result.recipe.test
    if isinstance(test, CrossValidation | LeaveOneOut) or _has_seen_all(result):
        return study_folds(result)
    if isinstance(test, PercentageSplit):
        return test.changed(repeats=min(test.repeats, MOST_FOLDS))
    return test


def _has_seen_all(result: Result) -> bool:
    is_a_copy = result.overlap is not None and not result.overlap.new
    return is_a_copy or isinstance(result.recipe.test, OnTraining)


def _method(
    result: Result, test: EvaluationMethod, parts: list[Rises], shuffling: Shuffling
) -> str:
    own = result.recipe.test
    rows = len(np.unique(np.concatenate([part.rows for part in parts])))
    times = f"{shuffling.shuffles} times" if shuffling.shuffles > 1 else "once"
    text = (
        f"Each attribute was shuffled {times} among "
        f"{counted(rows, 'held-out row')} ({test.summary})."
    )
    if _has_seen_all(result):
        text += " The run was tested on its training set, which says nothing of unseen rows, so "
        text += "these folds are new."
    elif test.models(result.table) < own.models(result.table):
        text += f" That stands in for the run's {own.summary}."
    if len(shuffling.columns) > MOST_APART:
        text += f" For each model, the {SHORTLIST} that move it most were shuffled singly."
    return text


def _fold(table: Table, recipe: Recipe, fold: Fold, shuffling: Shuffling) -> Rises | None:
    training, held_out = fold.training(table), Sample(table, fold.held_out).labelled()
    if not len(held_out) or not len(training.labelled()):
        return None
    return shuffling.rises(recipe.fit(training), held_out)


def _test_file(
    table: Table,
    recipe: Recipe,
    model: Model | None,
    tested: Table,
    rows: Ints,
    shuffling: Shuffling,
) -> Rises:
    return shuffling.rises(model or recipe.fit(Sample.of(table)), Sample(tested, rows).labelled())
