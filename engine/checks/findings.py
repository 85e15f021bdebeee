"""Common faults in a table, each with the change that mends it."""

from collections.abc import Iterator

import numpy as np

from fitbench.engine.checks.finding import Finding, leaving_out
from fitbench.engine.checks.lab_values import lab_findings
from fitbench.engine.checks.leaks import column_leaks, copy_findings
from fitbench.engine.checks.text import text_findings
from fitbench.engine.checks.values import outlier_findings, spelling_findings
from fitbench.engine.core.cache import shared_work
from fitbench.engine.core.numbers import percent
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.files.notes import listed, quoted
from fitbench.engine.data.files.roles import counts_rows, is_few_valued_code, looks_like_id
from fitbench.engine.data.information import entropy, gain_and_ratio
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.filters.columns import BinClass, ChangeType, Relabel
from fitbench.engine.filters.identifiers import distinct_count
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.filters.rows import RemoveRows
from fitbench.engine.metrics.measures import RARE

RARE_ROWS = 3  # too few for a class to be both learned and tested
GIVES_AWAY = 0.98  # of the class's entropy
ENOUGH_ROWS = 20  # below this, any column can look like an ID or give the class away
MOST_JUDGED_ROWS = 20_000  # whether a column gives the class away shows in a sample


def class_finding(table: Table, preparation: Preparation) -> Finding | None:
    """Why nothing can be learned, if a filter would mend that."""
    target, problem = table.class_attribute, class_problem(table)
    if not problem or target.is_nominal or np.isnan(table.values[:, table.class_index]).all():
        return None
    if target.kind is Kind.TEXT:
        return Finding(
            problem, "Make it nominal", preparation.adding_early(ChangeType(name=target.name))
        )
    return Finding(problem, "Cut into 3 bins", preparation.adding_early(BinClass(name=target.name)))


def findings(table: Table, preparation: Preparation) -> list[Finding]:
    """All that is amiss in a table prepared in this way. It is worked out once."""
    version = preparation.model_dump_json()
    return shared_work(table, "findings", version, lambda: list(_findings(table, preparation)))


def _findings(table: Table, preparation: Preparation) -> Iterator[Finding]:
    if not len(table):
        return
    problem = class_finding(table, preparation)
    if problem:
        yield problem
    yield from lab_findings(table, preparation)
    yield from text_findings(table, preparation)
    if not table.is_sparse:  # its columns are counts, and too many to fill in one by one
        reported = set[str]()
        for names, finding in column_leaks(table, preparation):
            reported.update(names)
            yield finding
        yield from _about_columns(table, preparation, reported)
        yield from outlier_findings(table, preparation)
        yield from spelling_findings(table, preparation)
    yield from copy_findings(table, preparation)
    if not class_problem(table):
        yield from _about_classes(table, preparation)


def _about_columns(table: Table, preparation: Preparation, reported: set[str]) -> Iterator[Finding]:
    judged = None
    if len(table) >= ENOUGH_ROWS and not class_problem(table):
        judged = Sample.of(table).labelled()
        judged = judged.take(np.random.default_rng(0).permutation(len(judged))[:MOST_JUDGED_ROWS])
    faults = dict[str, list[str]]()
    for index in table.inputs:
        name = table.attributes[index].name
        fault = "" if name in reported else _fault_of(table, index, judged)
        if fault:
            faults.setdefault(fault, []).append(name)
    for fault, names in faults.items():
        yield Finding(f"{fault}: {listed(names, 4)}.", "Leave out", leaving_out(preparation, names))


def _fault_of(table: Table, index: int, judged: Sample | None) -> str:
    """Why a column is better left out, or ""."""
    attribute, column = table.attributes[index], table.values[:, index]
    if 2 * np.count_nonzero(np.isnan(column)) > len(table):
        return "Mostly missing"
    if np.fmin.reduce(column) == np.fmax.reduce(column):
        return "The same in every row"
    is_named = looks_like_id(attribute.name) and not is_few_valued_code(attribute.name, column)
    most_labels = max(0.9 * len(table), 10)
    names_rows = len(attribute.labels) > most_labels and distinct_count(column) > most_labels
    if is_named or names_rows or (not attribute.labels and counts_rows(column)):
        return "Like an ID, which says nothing of new rows"
    if judged is not None and _gives_class_away(judged, index):
        return "Gives the class away, so may not be known in advance"
    if attribute.kind is Kind.DATE:
        return "Raw dates, which new rows will lie beyond; an age or a duration serves better"
    return ""


def _gives_class_away(sample: Sample, index: int) -> bool:
    spread, column = entropy(sample.class_weights), sample.column(index)[:1000]
    in_order = sample.classes[np.argsort(column)]
    # The gain is slow to work out, and needless where the class keeps changing along the column.
    minority = 1 - np.bincount(in_order).max() / len(in_order)
    runs = len(sample.table.attributes[index].labels) + len(sample.labels)
    runs += int(0.2 * minority * len(in_order))
    if not spread or np.count_nonzero(in_order[1:] != in_order[:-1]) > runs:
        return False
    return gain_and_ratio(sample, index)[0] > GIVES_AWAY * spread


def _about_classes(table: Table, preparation: Preparation) -> Iterator[Finding]:
    sample, name = Sample.of(table).labelled(), table.class_attribute.name
    counts = np.bincount(sample.classes, minlength=len(sample.labels))
    rare = [sample.labels[at] for at in np.flatnonzero((counts > 0) & (counts < RARE_ROWS))]
    if rare and (counts >= RARE_ROWS).sum() > 1:
        text = f"Under {RARE_ROWS} rows, too few to learn and test: class {listed(rare, 4)}."
        if len(rare) > 1 and not any(isinstance(each, Relabel) for each in preparation.filters):
            merged = preparation.adding_early(Relabel(name=name, labels=tuple(rare)))
            yield Finding(text, "Merge them", merged)
        else:
            removals = (RemoveRows(name=name, value=label) for label in rare)
            yield Finding(text, "Remove the rows", preparation.adding_early(*removals))
    weights = np.where(sample.class_weights > 0, sample.class_weights, np.nan)
    if np.nanmin(weights) < RARE * np.nanmax(weights):
        label, share = sample.labels[np.nanargmin(weights)], np.nanmin(weights) / np.nansum(weights)
        text = f"The classes are skewed: {quoted(label)} has only {percent(share)} of the rows."
        yield Finding(text, "Rebalance…", None)
