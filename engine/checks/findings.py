"""Common faults in a table, each with the change that mends it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.numbers import counted, percent
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.files.notes import listed, quoted
from fitbench.engine.data.files.roles import counts_rows, looks_like_id
from fitbench.engine.data.information import entropy
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.statistics import Statistics
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.filters.columns import BinClass, ChangeType, Relabel
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.filters.rows import RemoveDuplicates, RemoveRows, first_of_duplicates

RARE_ROWS = 3  # too few for a class to be both learned and tested
SKEWED = 0.2  # the rarest class, as a share of the commonest
GIVES_AWAY = 0.98  # of the class's entropy
ENOUGH_ROWS = 20  # below this, any column can look like an ID or give the class away


@dataclass(frozen=True)
class Finding:
    text: str
    remedy: str
    mended: Preparation | None  # None for a skewed class, whose remedy is in the recipe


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


def findings(
    table: Table,
    preparation: Preparation,
    figures: Sequence[Statistics],
    gains: Mapping[str, float],
) -> Iterator[Finding]:
    if finding := class_finding(table, preparation):
        yield finding
    yield from _about_columns(table, preparation, figures, gains)
    if repeats := len(table) - len(first_of_duplicates(table)):
        rows = counted(repeats, "row repeats", "rows repeat")
        text = f"{rows} an earlier one, which can flatter a model."
        yield Finding(text, "Remove duplicates", preparation.adding_early(RemoveDuplicates()))
    if not class_problem(table):
        yield from _about_classes(table, preparation)


def _about_columns(
    table: Table,
    preparation: Preparation,
    figures: Sequence[Statistics],
    gains: Mapping[str, float],
) -> Iterator[Finding]:
    rows, faults = len(table), dict[str, list[str]]()
    spread = entropy(Sample.of(table).class_weights) if gains else 0
    for index in table.inputs:
        attribute, found = table.attributes[index], figures[index]
        names_rows = attribute.is_nominal and found.distinct > max(0.9 * rows, 10)
        if found.missing > rows / 2:
            fault = "Mostly missing"
        elif found.distinct < 2:
            fault = "The same in every row"
        elif looks_like_id(attribute.name) or names_rows or counts_rows(table.values[:, index]):
            fault = "Like an ID, which says nothing of new rows"
        elif rows >= ENOUGH_ROWS and spread and gains.get(attribute.name, 0) > GIVES_AWAY * spread:
            fault = "Gives the class away, so may not be known in advance"
        else:
            continue
        faults.setdefault(fault, []).append(attribute.name)
    for fault, names in faults.items():
        in_use = preparation.in_use | dict.fromkeys(names, False)
        yield Finding(
            f"{fault}: {listed(names, 4)}.", "Leave out", preparation.changed(in_use=in_use)
        )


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
    if np.nanmin(weights) < SKEWED * np.nanmax(weights):
        label, share = sample.labels[np.nanargmin(weights)], np.nanmin(weights) / np.nansum(weights)
        text = f"The classes are skewed: {quoted(label)} has only {percent(share)} of the rows."
        yield Finding(text, "Rebalance…", None)
