"""All that Preprocess shows of a table."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.checks.finding import Finding
from fitbench.engine.checks.findings import findings
from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.information import gain_and_ratio
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_sample
from fitbench.engine.data.statistics import Statistics, statistics_of
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.filters.preparation import Preparation

RANKED_CELLS, FEWEST_RANKED_ROWS = 2_000_000, 2_000  # a larger table is ranked on a sample
MOST_BARS, MOST_STACKED = 40, 30


@dataclass(frozen=True)
class Profile:
    """Each attribute's figures and rank, and the faults that the checks found."""

    table: Table  # with the learned filters fitted on all its rows
    figures: list[Statistics]
    ranks: dict[int, tuple[float, float]]  # information gain and gain ratio
    ranked_rows: int
    findings: list[Finding]

    @classmethod
    def of(cls, prepared: Table, preparation: Preparation) -> "Profile":
        """Of a table that was prepared in this way."""
        is_learnable = not class_problem(prepared)
        table = preparation.preview(prepared) if is_learnable else prepared
        found, ranks = [statistics_of(table, at) for at in range(len(table.attributes))], {}
        most = max(RANKED_CELLS // len(table.attributes), FEWEST_RANKED_ROWS)
        if is_learnable:
            sample = Sample.of(table).labelled()
            sample = sample.take(stratified_sample(sample.classes, most, 0))
            ranked = (at for at, each in enumerate(table.attributes) if each.kind is not Kind.TEXT)
            ranks = {at: gain_and_ratio(sample, at) for at in ranked if at != table.class_index}
        return cls(table, found, ranks, min(most, len(table)), findings(prepared, preparation))


@dataclass(frozen=True)
class Histogram:
    """One attribute's bars, stacked by class."""

    edges: Floats
    names: list[str]  # of the bars, for labels; then the edges lie between whole numbers
    weights: Floats  # bars × classes; the last is for rows with no class, or with a late one

    @classmethod
    def of(cls, table: Table, index: int) -> "Histogram":
        """Of the attribute at `index`. Only the heaviest labels get a bar."""
        attribute, known = table.attributes[index], ~np.isnan(table.values[:, index])
        values, weights, names = table.values[:, index][known], table.weights[known], []
        if attribute.labels or not len(values):
            codes = values.astype(np.intp)
            totals = np.bincount(codes, weights, len(attribute.labels))
            shown = np.sort(np.argsort(-totals, stable=True)[:MOST_BARS])
            names, edges = (
                [attribute.labels[at] for at in shown],
                np.arange(-0.5, len(shown), dtype=float),
            )
            bars = np.where(np.isin(codes, shown), np.searchsorted(shown, codes), len(shown))
        else:
            edges = _edges(values)
            bars = np.searchsorted(edges[1:-1], values, side="right")
        stacked = (
            0 if class_problem(table) else min(len(table.class_attribute.labels), MOST_STACKED)
        )
        classes = (
            np.fmin(table.values[:, table.class_index][known], stacked) if stacked else 0 * bars
        )
        cells = np.bincount(
            bars * (stacked + 1) + classes.astype(np.intp), weights, len(edges) * (stacked + 1)
        )
        return cls(edges, names, cells.reshape(-1, stacked + 1)[:-1].astype(float))


def _edges(values: Floats) -> Floats:
    low, high = values.min(), values.max()
    bars = int(np.clip(2 * len(values) ** (1 / 3), 5, MOST_BARS))
    if max(-low, high) > 2**50:  # no half can be added to these, and their range may overflow
        if low == high:
            return np.sort([low * (1 - 1e-6), low])
        return 2 * np.linspace(low / 2, high / 2, bars + 1)
    if low == high or not (values % 1).any():  # each bar gets equally many whole numbers
        step = 1 if high - low < MOST_BARS else np.ceil((high - low + 1) / bars)
        return low - 0.5 + step * np.arange((high - low) // step + 2)
    return np.linspace(low, high, bars + 1)
