"""When intervals on odds ratios hold, and on which rows and weights they rest."""

from itertools import islice

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, are_whole
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.files.notes import listed
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import units
from fitbench.engine.data.table import Table
from fitbench.engine.filters.base import fit_in_turn
from fitbench.engine.filters.learned import Discretise, FillMissing, Normalise, Standardise
from fitbench.engine.learners.encoded import MEAN_WEIGHT
from fitbench.engine.recipe import Recipe
from fitbench.engine.studies.explain.terms import Term, Units, term_columns
from fitbench.engine.studies.explain.unpenalised import (
    CollinearError,
    SeparatedError,
    fit_unpenalised,
)

MOST_TERMS = 200
MOST_CELLS = 50_000_000  # rows × terms
ROWS_PER_TERM = 5  # of the rarer class (Vittinghoff and McCulloch, 2007)
FEWEST_GROUPS = 20
_KEEPING_ALL = FillMissing, Normalise, Standardise, Discretise  # of the filters that learn


class NoIntervalsError(Exception):
    """Intervals would not hold. The message says why, to follow a colon."""


def with_intervals(table: Table, recipe: Recipe, positive: int) -> tuple[list[Term], Floats, str]:
    """The terms, their log odds as (value, low, high), and the method in words."""
    from scipy.special import ndtri, stdtrit

    _check_recipe(recipe)
    filtered, fitted = fit_in_turn(recipe.preparation.in_each_fold, table)
    labelled = Sample.of(filtered).labelled()
    rows = _complete(labelled)
    terms, columns = _design(rows, Units(table, fitted))
    are_counts = are_whole(rows.weights) and rows.weights.mean() <= MEAN_WEIGHT[1]
    weights = rows.weights if are_counts else rows.weights / rows.weights.mean()
    clusters = None if are_counts and filtered.families is None else units(rows)
    _check_size(rows, are_counts, clusters, len(terms))
    try:
        found = fit_unpenalised(columns, rows.classes == positive, weights, clusters)
    except CollinearError as error:
        names = listed([terms[at].name for at in error.columns])
        raise NoIntervalsError(
            f"some terms follow from each other ({names}), so their effects cannot be told apart "
            "(collinearity). Remove one of them."
        ) from error
    except SeparatedError as error:
        names = listed([terms[at].name for at in error.columns])
        raise NoIntervalsError(
            f"some rows' class follows without fail from {names}, so a ratio is infinite "
            "(separation). Merge rare labels, or remove the attribute."
        ) from error
    reach = ndtri(0.975) if clusters is None else stdtrit(clusters.max(), 0.975)
    log_odds = found.slopes[:, None] + reach * found.errors[:, None] * [0, -1, 1]
    steps = np.array([term.step for term in terms])
    return terms, log_odds * steps[:, None], _method(recipe, rows, len(labelled), are_counts)


def _check_recipe(recipe: Recipe) -> None:
    if recipe.sampler:
        raise NoIntervalsError("resampling changed the rows that the model learned from.")
    if recipe.weights_by_cost:
        raise NoIntervalsError("the rows were weighted by cost, which is no count of cases.")
    filters = recipe.preparation.in_each_fold
    selects = any(each.learns and not isinstance(each, _KEEPING_ALL) for each in filters)
    if selects or recipe.choosing.select != "off":
        raise NoIntervalsError(
            "the attributes were selected on these same rows, which inflates their ratios."
        )
    if any(isinstance(each, Discretise) and each.way == "entropy" for each in filters):
        raise NoIntervalsError("numbers were cut where the class changes, which inflates ratios.")


def _complete(rows: Sample) -> Sample:
    """Without the rows that have a gap. An attribute with no value at all is no reason to."""
    if len(rows.attributes) > 5 * MOST_TERMS:
        raise NoIntervalsError(f"there are more than {MOST_TERMS} terms.")
    is_complete = np.ones(len(rows), bool)
    for position in range(len(rows.attributes)):
        is_known = np.isfinite(rows.input(position))
        if is_known.any():
            is_complete &= is_known
    if not is_complete.any():
        raise NoIntervalsError("every row has a missing value. Remove the emptiest attributes.")
    return rows.take(is_complete)


def _design(rows: Sample, scales: Units) -> tuple[list[Term], Floats]:
    most = min(MOST_TERMS, MOST_CELLS // len(rows))
    found = list(islice(term_columns(rows, scales), most + 1))
    if len(found) > most:
        raise NoIntervalsError(f"there are more than {most} terms.")
    if not found:
        raise NoIntervalsError("no attribute varies among the rows without missing values.")
    return [term for term, _ in found], np.column_stack([column for _, column in found])


def _check_size(rows: Sample, are_counts: bool, clusters: Ints | None, terms: int) -> None:
    counts = np.bincount(rows.classes, rows.weights if are_counts else None)
    if _has_copies(rows.table):
        counts = np.bincount(rows.classes[np.unique(rows.families, return_index=True)[1]])
    rarer = round(counts[counts > 0].min()) if np.count_nonzero(counts) == 2 else 0
    if rarer < ROWS_PER_TERM * terms:
        raise NoIntervalsError(
            f"there are too few rows. The rarer class has {rarer:,} with no missing value, and "
            f"{counted(terms, 'term')} would need {ROWS_PER_TERM * terms:,}. Use fewer attributes."
        )
    needed = max(FEWEST_GROUPS, 2 * terms)
    if clusters is not None and clusters.max() + 1 < needed:
        raise NoIntervalsError(
            f"there are too few independent groups or rows: {clusters.max() + 1}, where "
            f"{counted(terms, 'term')} would need {needed}."
        )


def _has_copies(table: Table) -> bool:
    return table.kinship is not None and table.group_index is None


def _method(recipe: Recipe, rows: Sample, labelled: int, are_counts: bool) -> str:
    table = rows.table
    sentences = [
        f"From a fit with no penalty on {counted(len(rows), 'row')}, so they may differ from the "
        "run's own weights. Each ratio holds the other terms fixed, and has a 95% Wald interval."
    ]
    if table.families is not None:
        what = "row with its copies" if _has_copies(table) else "group"
        sentences.append(f"Intervals are cluster-robust: each {what} counts once.")
    if not are_counts:
        sentences.append("Weights are taken as a survey's, with robust intervals.")
    elif (rows.weights != 1).any():
        sentences.append("A row's weight counts as that many cases.")
    if len(rows) < labelled:
        sentences.append(f"Left out for a missing value: {counted(labelled - len(rows), 'row')}.")
    if any(isinstance(each, FillMissing) for each in recipe.preparation.in_each_fold):
        sentences.append("Filled-in values are taken as known, which narrows the intervals.")
    return " ".join(sentences)
