"""The greedy search for one class's formula."""

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.rules.conditions import Clause, Condition, Rule
from fitbench.engine.learners.rules.ocat.kernels import KERNELS
from fitbench.engine.learners.rules.ocat.kernels.clauses import (
    NO_ROW,
    ONE_ROW,
    OPPOSITE,
    RIVALS,
    Binned,
    build_clause,
)

MOST_CUTS = 64
_PICKS = 64  # drawn for each clause; a longer one uses them again


def _cuts(column: Floats) -> Floats:
    """Midpoints of neighbouring values, evenly spaced by rank if there are too many."""
    distinct = np.unique(column[~np.isnan(column)])
    midpoints = distinct[:-1] / 2 + distinct[1:] / 2
    midpoints = np.where(midpoints < distinct[1:], midpoints, distinct[:-1])
    if len(midpoints) <= MOST_CUTS:
        return midpoints
    return midpoints[np.linspace(0, len(midpoints) - 1, MOST_CUTS).round().astype(int)]


class FormulaSearch:
    """Labelled rows, with each input cut into the bins that its literals tell apart."""

    def __init__(self, sample: Sample, context: Context) -> None:
        self._sample, self._context = sample, context
        self._random = np.random.default_rng(context.seed)
        self._cuts: dict[int, Floats] = {}  # by the position of a numeric input
        bins, firsts = np.empty(sample.values.shape, np.int32), [0]
        for position, attribute in enumerate(sample.attributes):
            column = sample.values[:, position]
            if attribute.is_nominal:
                own, missing = column, len(attribute.labels)
            else:
                cuts = self._cuts[position] = _cuts(column)
                own, missing = np.searchsorted(cuts, column).astype(float), len(cuts) + 1
            bins[:, position] = firsts[-1] + np.where(np.isnan(column), missing, own)
            firsts.append(firsts[-1] + missing + 1)
        self._twins = np.unique(bins, axis=0, return_inverse=True)[1].ravel()
        self._data = Binned(
            bins=bins,
            firsts=np.array(firsts, np.int64),
            is_nominal=sample.is_nominal,
            weights=np.ceil(sample.weights / sample.weights.mean() * ONE_ROW).astype(np.int64),
            histogram=np.empty((2, firsts[-1]), np.int64),
            ratings=np.empty(RIVALS),
            rivals=np.empty((RIVALS, 3), np.int64),
        )

    def formula(self, is_positive: Mask, tries: int) -> Rule:
        """Of several tries, the one with fewest clauses, then literals. The first is greedy."""
        positives = np.flatnonzero(is_positive)
        # No clause can reject a row that has the same bins as a positive one.
        negatives = np.flatnonzero(~np.isin(self._twins, self._twins[positives]))
        found = (self._try(positives, negatives, RIVALS if turn else 1) for turn in range(tries))
        best = min(found, key=lambda clauses: (len(clauses), sum(map(len, clauses))))
        return tuple(self._tidied(clause) for clause in best)

    def _tidied(self, clause: Ints) -> Clause:
        """Without the bounds that a later one widens, as each later bound on one side does."""
        kept: dict[object, Condition] = {}
        for position, at, sense in clause.tolist():
            literal = self._literal(position, at, sense)
            is_bound = literal.relation in ("<=", ">")
            kept[(position, sense) if is_bound else literal] = literal
        return Clause(tuple(kept.values()))

    def _try(self, positives: Ints, negatives: Ints, rivals: int) -> list[Ints]:
        clauses = []
        while len(negatives):
            self._context.check_cancelled()
            clause, rejected = self._clause(positives, negatives, NO_ROW, rivals)
            if not len(rejected):
                clause, rejected = self._clause(positives, negatives, int(negatives[0]), rivals)
            if len(rejected):
                clauses.append(clause)
                negatives = np.setdiff1d(negatives, rejected, assume_unique=True)
            else:
                negatives = negatives[1:]
        return clauses

    def _clause(
        self, positives: Ints, negatives: Ints, barred: int, rivals: int
    ) -> tuple[Ints, Ints]:
        """A clause's literals, and the negatives that it rejects."""
        clause, left = np.empty((len(positives), 3), np.int64), negatives.copy()
        picks = self._random.integers(rivals, size=_PICKS)
        arguments = self._data, positives.copy(), left, barred, picks, clause
        length, rejected = KERNELS.call(build_clause, self._data.bins.size, *arguments)
        return clause[: max(length, 0)].copy(), left[:rejected]

    def _literal(self, position: int, at: int, sense: int) -> Condition:
        column, firsts = self._sample.table.inputs[position], self._data.firsts
        own = int(at - firsts[position])
        if at == firsts[position + 1] - 1:
            return Condition(column, "is missing")
        if position in self._cuts:
            cut = float(self._cuts[position][own])
            return Condition(column, ">" if sense == OPPOSITE else "<=", cut)
        return Condition(column, "!=" if sense == OPPOSITE else "=", own)
