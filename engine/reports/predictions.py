"""Predictions row by row, beside the rows' own values."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.data.evaluation_methods import CrossValidation, LeaveOneOut, is_repeated_split
from fitbench.engine.data.table import Table
from fitbench.engine.metrics.predictions import UNCLASSIFIED
from fitbench.engine.predict import Classified
from fitbench.engine.reports.listing import ABSENT, Column, Listing
from fitbench.engine.reports.tables import UNCLASSIFIED_TITLE
from fitbench.engine.result import Result
from fitbench.engine.studies.explain.case import Case

OUTCOME, PREDICTED = "Outcome", "Predicted"
OUTCOMES = ("Right", "Wrong", UNCLASSIFIED_TITLE)


@dataclass(frozen=True, eq=False)
class RowSet:
    """Rows that something leads to, such as a confusion cell or a tree's node."""

    title: str
    table: Table  # the run's `table` or `tested`
    rows: Ints
    entries: Ints | None = None  # each row's place in the predictions; by default all its places


def confusion_cell(result: Result, truth: int | None, action: int | None) -> RowSet:
    """None is any class, as in the totals. The action after the last class is “unclassified”."""
    tested, names = result.predictions, (*result.labels, UNCLASSIFIED_TITLE)
    inside, words = np.ones(len(tested), bool), []
    if truth is not None:
        inside &= tested.truth == truth
        words.append(f"true {names[truth]}")
    if action is not None:
        abstained = action == len(result.labels)
        inside &= tested.decisions == (UNCLASSIFIED if abstained else action)
        words.append("no answer" if abstained else f"predicted {names[action]}")
    entries = np.flatnonzero(inside)
    return RowSet(", ".join(words) or "all tested", result.tested, tested.rows[entries], entries)


def tested_listing(result: Result, only: RowSet | None = None, errors: bool = False) -> Listing:
    """One line per row and repeat. With `errors`, those that are wrong or unclassified."""
    tested, labels = result.predictions, result.labels
    table, (rows, entries) = only.table if only else result.tested, _lines(result, only)
    outcomes = np.where(tested.decisions == UNCLASSIFIED, 2, tested.decisions != tested.truth)
    target = table.class_attribute
    columns = [
        Column("Row", np.arange(1, len(table) + 1), rows, str),
        *_fold_columns(result, entries),
        Column("True class", table.values[:, table.class_index], rows, target.text, labels),
        _named(PREDICTED, tested.decisions, entries, (*labels, UNCLASSIFIED_TITLE)),
        _named(OUTCOME, outcomes, entries, OUTCOMES),
        *_share_columns(tested.shares, entries, labels),
        *_attribute_columns(table, rows, skipped=[table.class_index]),
    ]
    lines = np.argsort(rows, stable=True)
    if errors:
        lines = lines[((entries != ABSENT) & (outcomes[entries] > 0))[lines]]
    return Listing(table.name, columns, lines)


def tested_case(result: Result, only: RowSet | None, line: int) -> Case:
    """The row that one of `tested_listing`'s lines stands for, with the model that answered it."""
    rows, entries = _lines(result, only)
    table, row = only.table if only else result.tested, int(rows[line])
    if entries[line] == ABSENT:
        return Case(table, row)
    return Case.answered(result, table, row, int(entries[line]))


def new_listing(classified: Classified) -> Listing:
    """Every row of a new file, in its order, with all its columns."""
    table, prediction, labels = classified.table, classified.prediction, classified.labels
    rows = np.arange(len(table))
    unlabelled = np.isnan(table.values[:, table.class_index]).all()
    columns = [
        Column("Row", rows + 1, rows, str),
        _named(PREDICTED, prediction.decisions, rows, (*labels, UNCLASSIFIED_TITLE)),
        *_share_columns(prediction.shares, rows, labels),
        *_attribute_columns(table, rows, skipped=[table.class_index] if unlabelled else []),
    ]
    return Listing(table.name, columns, rows)


def data_listing(table: Table) -> Listing:
    """Every row of a table, with its weight if the weights differ from 1."""
    rows = np.arange(len(table))
    weights = (
        [Column("Weight", table.weights, rows, "{:g}".format)] if (table.weights != 1).any() else []
    )
    return Listing(
        table.name,
        [Column("Row", rows + 1, rows, str), *_attribute_columns(table, rows, []), *weights],
        rows,
    )


def _lines(result: Result, only: RowSet | None) -> tuple[Ints, Ints]:
    """Each line's row, and its place in the predictions. A row that was not tested has none."""
    tested = result.predictions.rows
    if only is None:
        return tested, np.arange(len(tested))
    if only.entries is not None:
        return only.rows, only.entries
    entries = np.flatnonzero(np.isin(tested, only.rows) & (only.table is result.tested))
    untested = only.rows[~np.isin(only.rows, tested[entries])]
    return np.append(tested[entries], untested), np.append(entries, np.full(len(untested), ABSENT))


def _fold_columns(result: Result, entries: Ints) -> list[Column]:
    test, splits = result.recipe.test, result.predictions.splits
    if isinstance(test, CrossValidation) and test.repeats > 1:
        repeats, folds = np.divmod(splits, test.folds)
        return [
            Column("Repeat", repeats + 1, entries, str),
            Column("Fold", folds + 1, entries, str),
        ]
    if is_repeated_split(test):
        return [Column("Repeat", splits + 1, entries, str)]
    has_folds = isinstance(test, CrossValidation | LeaveOneOut)
    return [Column("Fold", splits + 1, entries, str)] if has_folds else []


def _named(title: str, codes: Ints, positions: Ints, names: Sequence[str]) -> Column:
    return Column(title, codes, positions, names.__getitem__, names)


def _share_columns(shares: Floats, positions: Ints, labels: Sequence[str]) -> list[Column]:
    return [
        Column(f"P({label})", shares[:, index], positions, "{:.4f}".format)
        for index, label in enumerate(labels)
    ]


def _attribute_columns(table: Table, rows: Ints, skipped: Iterable[int]) -> list[Column]:
    return [
        Column(each.name, table.values[:, index], rows, each.text, each.labels)
        for index, each in enumerate(table.attributes)
        if index not in skipped
    ]
