"""Correlation-based feature selection (Hall, 1999), with Weka's best-first search.

A good subset's attributes each go with the class, and not with each other.
"""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.cancelling import check_cancelled
from fitbench.engine.data.coding import Codes, codes_of, joint_counts
from fitbench.engine.data.information import entropy_cuts, xlogx
from fitbench.engine.data.sample import Sample

PATIENCE = 5  # subsets that wait in the queue, and that may be extended in vain in a row
LEAST_GAIN = 1e-5
MOST_LABELS = 1_000  # if two inputs have more, their rarer ones count as one, to bound the table


class Correlations:
    """Symmetric uncertainties, from 0 to 1. An input is known by its place in `table.inputs`."""

    def __init__(self, rows: Sample) -> None:
        self._codes = np.empty((len(rows.attributes), len(rows)), np.int32)
        self._sizes = np.empty(len(rows.attributes), np.intp)  # the last value is “missing”
        for at, index in enumerate(rows.table.inputs):
            self._codes[at], self._sizes[at] = _coded(rows, index)
        self._pool_rare_labels()
        self._known: dict[int, Floats] = {}
        self._inputs = np.arange(len(self._sizes))
        classes = rows.classes.astype(np.int32)
        self.with_class = self._with(classes, len(rows.labels) + 1, self._inputs)

    def with_input(self, at: int) -> Floats:
        """Each other input's correlation with this one. As in Weka, none at all counts as 1."""
        if at not in self._known:
            check_cancelled()
            found = self._with(self._codes[at], self._sizes[at], np.delete(self._inputs, at))
            found[found < 1e-6] = 1
            found[at] = 0
            self._known[at] = found
        return self._known[at]

    def merits(self, subset: tuple[int, ...]) -> Floats:
        """For each input, the merit of the subset with that input added."""
        members = list(subset)
        with_members = np.zeros(len(self.with_class))
        for member in members:
            with_members += self.with_input(member)
        within = with_members[members].sum()  # each pair counts twice
        relevance = self.with_class[members].sum() + self.with_class
        return relevance / np.sqrt(len(members) + 1 + within + 2 * with_members)

    def _with(self, own: Codes, size: int, others: Ints) -> Floats:
        found = np.zeros(len(self._sizes))
        for run, counts in joint_counts(own, size, self._codes, self._sizes, others):
            found[run] = _symmetric_uncertainty(_missing_spread(counts.astype(float)))
        return found.astype(np.float32).astype(float)  # Weka's precision, which decides ties

    def _pool_rare_labels(self) -> None:
        *others, largest = np.argsort(self._sizes)
        second_size = min(self._sizes[others].max(initial=1), MOST_LABELS)
        for at, size in enumerate(self._sizes - 1):
            limit = MOST_LABELS**2 // second_size if at == largest else MOST_LABELS
            if size > limit:
                counts = np.bincount(self._codes[at], minlength=size)[:size]
                ranks = np.argsort(np.argsort(-counts, kind="stable")).clip(max=limit - 1)
                self._codes[at] = np.append(ranks, limit)[self._codes[at]]
                self._sizes[at] = limit + 1


def _coded(rows: Sample, index: int) -> tuple[Codes, int]:
    attribute = rows.table.attributes[index]
    cuts = None if attribute.is_nominal else entropy_cuts(rows, index, count_distinct=True)
    size = len(attribute.labels) if cuts is None else len(cuts) + 1
    return codes_of(rows.column(index), cuts, size, missing=size), size + 1


def _missing_spread(counts: Floats) -> Floats:
    """Tables whose last row and column, of missing values, have been spread over the others."""
    complete = counts[:, :-1, :-1]
    if not counts[:, -1].any() and not counts[:, :, -1].any():
        return complete
    by_row = _fractions(counts[:, :-1].sum(axis=2, keepdims=True))
    by_column = _fractions(counts[:, :, :-1].sum(axis=1, keepdims=True))
    spread = complete + by_row * counts[:, -1:, :-1] + by_column * counts[:, :-1, -1:]
    return spread + _fractions(complete) * counts[:, -1:, -1:]


def _fractions(tables: Floats) -> Floats:
    return tables / np.maximum(tables.sum(axis=(1, 2), keepdims=True), 1e-300)


def _symmetric_uncertainty(tables: Floats) -> Floats:
    fractions = _fractions(tables)
    apart = -xlogx(fractions.sum(axis=1)).sum(axis=1) - xlogx(fractions.sum(axis=2)).sum(axis=1)
    together = -xlogx(fractions).sum(axis=(1, 2))
    shared = np.where(apart - together > 1e-12, apart - together, 0)
    return 2 * shared / np.maximum(apart, 1e-12)


@dataclass(frozen=True)
class Subset:
    """Some inputs, in the order in which they were added, and their merit."""

    inputs: tuple[int, ...]
    merit: float


def best_subset(correlations: Correlations) -> Subset:
    """Extend the most promising subset by each input in turn, until that stops paying."""
    best = Subset((), 0.0)
    queue, in_vain = [best], 0
    while queue and in_vain < PATIENCE:
        head = queue.pop(0)
        merits = correlations.merits(head.inputs)
        merits[list(head.inputs)] = -np.inf
        in_vain += 1
        for at in np.flatnonzero(merits > best.merit).tolist():
            if merits[at] - best.merit > LEAST_GAIN:
                best, in_vain = Subset((*head.inputs, at), float(merits[at])), 0
        for at in _highest_first(merits)[:PATIENCE].tolist():
            if at not in head.inputs:
                queue.append(Subset((*head.inputs, at), float(merits[at])))
        queue = sorted(queue, key=lambda subset: -subset.merit)[:PATIENCE]
    return best


def locally_predictive(correlations: Correlations, chosen: tuple[int, ...]) -> list[int]:
    """The further inputs that go no more with any chosen one than with the class."""
    added = []
    closest = np.zeros(len(correlations.with_class))
    for at in chosen:
        closest = np.maximum(closest, correlations.with_input(at))
    for at in _highest_first(correlations.with_class).tolist():
        if at not in chosen and closest[at] <= correlations.with_class[at]:
            added.append(at)
            closest = np.maximum(closest, correlations.with_input(at))
    return added


def _highest_first(values: Floats) -> Ints:
    return np.argsort(-values, kind="stable")
