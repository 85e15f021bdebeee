"""Columns that say whose row it is, and the one among them by which to group.

An ID has many values that repeat, and rows that share one agree on the class far more than rows
with neighbouring values do. In a measurement, neighbours agree just as well. A category that
predicts the class has more rows to a value, and they differ in their other columns.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, are_whole
from fitbench.engine.data.files.roles import FEWEST_GROUPS, looks_like_id, names_a_person
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.filters.copies import Repeats

_MANY_VALUES = 20
_MOST_MISSING = 0.15  # of the rows: a measurement is often missing, an ID seldom
_FEW_VISITS = 12  # rows to a value, on average
_PAIRS_PER_VALUE = 4  # so that one common value, such as 0, does not speak for all
_STANDARD_ERRORS = 4
# How much rows that share a value may differ, relative to other rows.
_SAME = 0.1
_NEARLY_SAME = 0.35
_ALIKE = 0.5
_SOMEWHAT_ALIKE = 0.75
_MOST_COMPARED = 30  # of the other columns
_MOST_CLASSES = 30  # a class with more numbers than this is cut at its median


@dataclass(frozen=True)
class Identifiers:
    """The columns that identify repeated people or things."""

    group: int | None = None  # the one whose rows must stay together
    unnamed: tuple[int, ...] = ()  # those that only the data shows to be IDs


def find_identifiers(table: Table, columns: Sequence[int]) -> Identifiers:
    """The IDs among these columns, by their names and by their values."""
    named = [at for at in columns if _is_named(table, at) and _repeats(table.values[:, at])]
    possible = [at for at in columns if at not in named and _could_identify(table, at)]
    if not named and not possible:
        return Identifiers()
    classes = _class_codes(table)
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(classes)))
    # A sample this large still holds a thousand pairs of visits.
    sample = rows[: max(3000, 30 * math.isqrt(len(rows)))]
    unnamed = [at for at in possible if _identifies(table, at, classes, sample)]
    if unnamed:  # copies of a row agree in everything, whatever the column
        originals = rows[Repeats.of(table).twins[rows] == rows]
        unnamed = [at for at in unnamed if _identifies(table, at, classes, originals, True)]
    if not named and not unnamed:
        return Identifiers()
    best = max(named + unnamed, key=lambda at: _merit(table, at, classes, rows))
    # A person's height repeats with each visit, but says no more once each person counts once.
    firsts = np.unique(table.values[rows, best], return_index=True, equal_nan=False)[1]
    people = rows[np.sort(firsts)]
    unnamed = [at for at in unnamed if at == best or _identifies(table, at, classes, people, True)]
    wider = [at for at in named + unnamed if at != best and _contains(table, at, best)]
    group = min([best, *wider], key=lambda at: distinct_count(table.values[:, at]))
    return Identifiers(group, tuple(unnamed))


def distinct_count(column: Floats) -> int:
    """How many different values a column has, the missing ones aside."""
    ordered = np.sort(column[~np.isnan(column)])
    return int(np.count_nonzero(ordered[1:] != ordered[:-1])) + bool(len(ordered))


def _repeats(column: Floats) -> bool:
    return 1 < distinct_count(column) < int(np.count_nonzero(~np.isnan(column)))


def _is_named(table: Table, index: int) -> bool:
    attribute = table.attributes[index]
    return not attribute.in_use and looks_like_id(attribute.name)


def _could_identify(table: Table, index: int) -> bool:
    attribute = table.attributes[index]
    if attribute.labels:
        return len(attribute.labels) >= FEWEST_GROUPS
    first = table.values[:100, index]
    return attribute.kind is Kind.NUMERIC and are_whole(first[~np.isnan(first)])


def _class_codes(table: Table) -> Floats:
    column = table.values[:, table.class_index]
    if table.class_attribute.labels or distinct_count(column) <= _MOST_CLASSES:
        return column
    median = np.nanquantile(column, 0.5, method="lower")
    return np.where(np.isnan(column), np.nan, column > median)


@dataclass(frozen=True)
class _Pairs:
    """Pairs of rows, as 2 × pairs: with the same value, with neighbouring ones, and at random."""

    same: Ints
    neighbouring: Ints
    random: Ints
    values: int

    @classmethod
    def of(cls, table: Table, index: int, shuffled: Ints) -> "_Pairs":
        column = table.values[:, index]
        known = shuffled[~np.isnan(column[shuffled])]
        ordered = known[np.argsort(column[known], stable=True)]
        values = column[ordered]
        is_same = values[1:] == values[:-1]
        starts = np.flatnonzero(np.append(True, ~is_same))
        place = np.arange(len(is_same)) - starts[np.cumsum(np.append(0, ~is_same))[:-1]]
        pairs = np.stack([ordered[:-1], ordered[1:]])
        random = np.stack([known[:-1], known[1:]])
        neighbouring = pairs[:, ~is_same & (place > 0)]
        if table.attributes[index].labels:  # they have no order
            neighbouring = random[:, : neighbouring.shape[1] * _PAIRS_PER_VALUE]
        return cls(
            pairs[:, is_same & (place < _PAIRS_PER_VALUE)], neighbouring, random, len(starts)
        )


def _identifies(
    table: Table, index: int, classes: Floats, rows: Ints, are_all_rows: bool = False
) -> bool:
    """Whether the column acts as an ID in these shuffled rows."""
    is_person = names_a_person(table.attributes[index].name)
    column = table.values[:, index][rows]
    if not is_person and np.count_nonzero(np.isnan(column)) > _MOST_MISSING * len(rows):
        return False
    values = distinct_count(column)
    if values < (FEWEST_GROUPS if is_person else _MANY_VALUES):
        return False
    pairs = _Pairs.of(table, index, rows)
    if not _agree_more(classes, pairs.same, pairs.random, _SOMEWHAT_ALIKE):
        return False
    if is_person and _agree_more(classes, pairs.same, pairs.random, _NEARLY_SAME):
        return True
    # Where rows cluster, a measurement repeats too; but it also goes with the other columns.
    is_measured = _columns_alike(table, index, pairs.neighbouring, pairs.random, _SOMEWHAT_ALIKE)
    if is_measured > 0.25 and not _agree_more(classes, pairs.same, pairs.random, _SAME):
        return False
    has_few_visits = not are_all_rows or pairs.random.shape[1] < _FEW_VISITS * values
    if has_few_visits and _agree_more(classes, pairs.same, pairs.neighbouring, _NEARLY_SAME):
        return True
    return _columns_alike(table, index, pairs.same, pairs.neighbouring, _ALIKE) >= 0.6


def _agree_more(classes: Floats, same: Ints, others: Ints, most: float) -> bool:
    """Whether pairs with one value differ in class clearly less, and at most `most` as often."""
    within, between = (classes[first] != classes[second] for first, second in (same, others))
    if not len(within) or not between.any():
        return False
    pooled = (within.sum() + between.sum()) / (len(within) + len(between))
    error = math.sqrt(pooled * (1 - pooled) * (1 / len(within) + 1 / len(between)))
    gap = between.mean() - within.mean()
    return bool(within.mean() <= most * between.mean() and gap > _STANDARD_ERRORS * error)


def _columns_alike(table: Table, index: int, pairs: Ints, others: Ints, most: float) -> float:
    """The part of the other inputs in which `pairs` differ at most `most` as much as `others`."""
    verdicts = []
    for other in [at for at in table.inputs if at != index][:_MOST_COMPARED]:
        between = _mean_gap(table, other, others)
        if between > 0:
            verdicts.append(_mean_gap(table, other, pairs) <= most * between)
    return sum(verdicts) / max(len(verdicts), 2)  # one column alone proves little


def _mean_gap(table: Table, index: int, pairs: Ints) -> float:
    first, second = table.values[:, index][pairs]
    gaps = np.abs(first / 2 - second / 2)  # halves cannot overflow
    gaps = gaps[~np.isnan(gaps)]
    if table.attributes[index].labels:
        gaps = np.sign(gaps)
    return float((gaps / len(gaps)).sum()) if len(gaps) else math.nan


def _merit(table: Table, index: int, classes: Floats, rows: Ints) -> tuple[float, ...]:
    """Greater for the better ID to group by: above all, for one whose rows share their class."""
    pairs, name = _Pairs.of(table, index, rows), table.attributes[index].name
    within, between = (classes[a] != classes[b] for a, b in (pairs.same, pairs.random))
    alike = 0.0
    if len(within) and between.any():
        doubt = 2 / math.sqrt(len(within))  # a few pairs may agree by luck
        alike = max(1 - within.mean() / between.mean() - doubt, 0.0)
    is_named = _is_named(table, index) or names_a_person(name)
    has_enough = pairs.values >= FEWEST_GROUPS
    return alike + 0.05 * is_named, has_enough, names_a_person(name), pairs.values


def _contains(table: Table, wide: int, narrow: int) -> bool:
    """Whether each group of `narrow` lies within one of `wide`, which has enough for the folds."""
    outer, inner = table.values[:, wide], table.values[:, narrow]
    order = np.argsort(inner)
    is_same = inner[order][1:] == inner[order][:-1]
    is_parted = outer[order][1:] != outer[order][:-1]
    return distinct_count(outer) >= FEWEST_GROUPS and not (is_same & is_parted).any()
