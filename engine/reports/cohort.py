"""The table that describes a cohort by group: a paper's “Table 1”."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, are_whole
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, percent, trimmed
from fitbench.engine.data.files.notes import quoted
from fitbench.engine.data.table import Attribute, Kind, Table

MOST_GROUPS, MOST_ATTRIBUTES, MOST_LABELS = 12, 300, 20
_NONE, _INDENT = "–", "\N{EM SPACE}"
_DAY = 86_400_000


@dataclass(frozen=True)
class Cohort:
    """The table, and the footnote that says how its figures were reached."""

    grid: Grid
    footnote: str


@dataclass(frozen=True)
class _Part:
    """One group's known values of one attribute."""

    values: Floats
    weights: Floats

    @property
    def frequencies(self) -> Floats:
        """A whole weight counts as so many rows. Others only say how rows compare."""
        return self.weights if are_whole(self.weights) else self.weights / self.weights.mean()

    def mean_and_variance(self) -> tuple[float, float]:
        """Both are NaN if there are too few values."""
        if not len(self.values):
            return np.nan, np.nan
        weights = self.frequencies
        mean = np.average(self.values, weights=weights)
        return mean, (weights * (self.values - mean) ** 2).sum() / (weights.sum() - 1)

    def quartiles(self) -> Floats:
        """Interpolated between neighbours, as R and spreadsheets do."""
        if not len(self.values):
            return np.full(3, np.nan)
        order = np.argsort(self.values)
        values, ends = self.values[order], np.cumsum(self.frequencies[order])
        places = np.array([0.25, 0.5, 0.75]) * (ends[-1] - 1)
        below = np.floor(places)
        neighbours = np.searchsorted(ends, [below, below + 1], side="right")
        low, high = values[np.minimum(neighbours, len(values) - 1)]
        return low + (high - low) * (places - below)


def grouping_attributes(table: Table) -> list[int]:
    """The attributes with few enough values to head the columns. The class comes first."""
    others = [at for at in range(len(table.attributes)) if at != table.class_index]
    found = []
    for index in [table.class_index, *others[: 3 * MOST_ATTRIBUTES]]:
        column = table.values[:, index]
        if (
            len(_distinct(column[:200])) <= MOST_GROUPS
            and 0 < len(_distinct(column)) <= MOST_GROUPS
        ):
            found.append(index)
    return found


def cohort(table: Table, by: int | None, medians: bool = False) -> Cohort:
    """The inputs and the class, for all rows and for each value of the attribute `by`."""
    counted = table.weights > 0
    titles, groups = ["All"], [np.flatnonzero(counted)]
    if by is not None:
        attribute, column = table.attributes[by], table.values[:, by]
        values = _distinct(column[counted])
        if len(values) > MOST_GROUPS:
            raise InputError(f"{quoted(attribute.name)} has more than {MOST_GROUPS} values.")
        titles += [f"{attribute.name}: {attribute.text(value)}" for value in values]
        groups += [np.flatnonzero(counted & (column == value)) for value in values]
    described = [at for at in (*table.inputs, table.class_index) if at != by]
    described = [at for at in described if table.attributes[at].kind is not Kind.TEXT]
    rows = [["Rows, n", *(_count(table.weights[each].sum()) for each in groups), ""]]
    with np.errstate(all="ignore"):
        for index in described[:MOST_ATTRIBUTES]:
            rows += _lines(table, index, groups, medians)
    header = ["Characteristic", *titles, "SMD"]
    if len(groups) < 3:
        header, rows = header[:-1], [row[:-1] for row in rows]
    footnote = " ".join(_remarks(table, groups, len(described), medians))
    return Cohort(Grid(f"{table.name} cohort", header, rows), footnote)


def _remarks(table: Table, groups: Sequence[Ints], attributes: int, medians: bool) -> Iterator[str]:
    yield "Q1 and Q3 are the quartiles." if medians else "SD is the standard deviation."
    yield "A label's percentage is of the rows with a value."
    if len(groups) > 2:
        pairs = ", averaged over the pairs of groups" if len(groups) > 3 else ""
        yield f"SMD is the absolute standardised mean difference{pairs}."
    if len(groups) > 1 and sum(map(len, groups[1:])) < len(groups[0]):
        yield "Rows with no group count only under All."
    if (table.weights != 1).any():
        yield "All figures use the row weights."
    if table.group_index is not None:
        name = table.attributes[table.group_index].name
        count = len(_distinct(table.values[:, table.group_index]))
        yield f"Each row counts, though {quoted(name)} has only {count:,} values."
    if attributes > MOST_ATTRIBUTES:
        yield f"The first {MOST_ATTRIBUTES} of {attributes:,} attributes are described."


def _lines(table: Table, index: int, groups: Sequence[Ints], medians: bool) -> list[list[str]]:
    attribute, column = table.attributes[index], table.values[:, index]
    is_known = ~np.isnan(column)
    known = [rows[is_known[rows]] for rows in groups]
    parts = [_Part(column[rows], table.weights[rows]) for rows in known]
    is_flag = attribute.kind is Kind.NUMERIC and np.isin(parts[0].values, (0, 1)).all()
    if attribute.labels or is_flag:
        lines = _label_lines(attribute, parts)
    else:
        lines = _quantity_lines(attribute, parts, medians)
    if len(known[0]) < len(groups[0]):
        absent = [table.weights[rows[~is_known[rows]]].sum() for rows in groups]
        totals = [table.weights[rows].sum() for rows in groups]
        lines.append([f"{_INDENT}Missing", *map(_count_of, absent, totals), ""])
    return lines


def _quantity_lines(attribute: Attribute, parts: Sequence[_Part], medians: bool) -> list[list[str]]:
    moments = [part.mean_and_variance() for part in parts]
    difference = _mean_difference([_difference(*pair) for pair in combinations(moments[1:], 2)])
    if attribute.kind is Kind.DATE:  # three dates are too wide for one cell
        days = np.array([part.quartiles() for part in parts]).T // _DAY * _DAY
        low, median, high = (
            [attribute.text(day).replace("?", _NONE) for day in row] for row in days
        )
        return [
            [f"{attribute.name}, median", *median, difference],
            [f"{_INDENT}Lower quartile", *low, ""],
            [f"{_INDENT}Upper quartile", *high, ""],
        ]
    if not medians:
        figures = [(mean, np.sqrt(variance)) for mean, variance in moments]
        cells = _cells("{} ± {}", figures, scale=figures[0][1])
        return [[f"{attribute.name}, mean ± SD", *cells, difference]]
    quartiles = [part.quartiles().tolist() for part in parts]
    scale = quartiles[0][2] - quartiles[0][0] or np.sqrt(moments[0][1])
    cells = _cells("{1} ({0}, {2})", quartiles, scale)
    return [[f"{attribute.name}, median (Q1, Q3)", *cells, difference]]


def _cells(form: str, groups: Sequence[Sequence[float]], scale: float) -> list[str]:
    """Each group's figures, with enough decimals to give `scale` two digits, and at least one."""
    places = int(np.clip(1 - np.floor(np.log10(scale)), 1, 12)) if 0 < scale < np.inf else 1
    return [
        _NONE if np.isnan(figures[0]) else form.format(*(_figure(each, places) for each in figures))
        for figures in groups
    ]


def _difference(first: tuple[float, float], second: tuple[float, float]) -> float:
    """The gap between two means, in units of the root of the mean of their variances."""
    return float(abs(first[0] - second[0]) / np.sqrt((first[1] + second[1]) / 2))


def _label_lines(attribute: Attribute, parts: Sequence[_Part]) -> list[list[str]]:
    labels = attribute.labels or ("0", "1")
    counts = np.array(
        [np.bincount(part.values.astype(np.intp), part.weights, len(labels)) for part in parts]
    )
    totals = counts.sum(axis=1)
    commonest = np.argsort(-counts[0], stable=True)[:MOST_LABELS]
    shown = np.sort(commonest[counts[0, commonest] > 0])
    names, columns = [labels[at] for at in shown], counts[:, shown]
    others = np.delete(counts, shown, axis=1).sum(axis=1)
    if others.any():
        names.append("All other labels")
        columns = np.column_stack([columns, others])
    proportions = columns / totals[:, None]
    differences = [_label_difference(*pair) for pair in combinations(proportions[1:], 2)]
    lines = [[f"{attribute.name}, n (%)", *[""] * len(parts), _mean_difference(differences)]]
    for name, column in zip(names, columns.T, strict=True):
        lines.append([_INDENT + name, *map(_count_of, column, totals), ""])
    return lines


def _label_difference(first: Floats, second: Floats) -> float:
    """Yang and Dalton's (2012) Mahalanobis distance between two sets of proportions."""
    if not len(first) or np.isnan(first + second).any():
        return np.nan
    if not (first * second).any():  # no label in common
        return np.inf
    covariance = (np.diag(first + second) - np.outer(first, first) - np.outer(second, second)) / 2
    gap = first - second
    return float(np.sqrt(abs(gap @ np.linalg.pinv(covariance, 1e-12, hermitian=True) @ gap)))


def _mean_difference(differences: Sequence[float]) -> str:
    return _figure(float(np.mean(differences)), 2) if differences else ""


def _figure(value: float, places: int) -> str:
    """With a true minus, since a spreadsheet takes a text that starts with "-" for a formula."""
    return fixed(value, places).replace("-", "−") if np.isfinite(value) else _NONE


def _count(weight: float) -> str:
    return trimmed(weight, 2)


def _count_of(weight: float, total: float) -> str:
    return f"{_count(weight)} ({percent(weight / total)})" if total else _NONE


def _distinct(column: Floats) -> Floats:
    return np.unique(column[~np.isnan(column)])
