"""Choosing a Bayesian network's arcs between inputs, by Weka's K2 and TAN searches."""

from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.cancelling import check_cancelled
from fitbench.engine.core.libraries import load_libraries
from fitbench.engine.data.coding import Codes, joint_counts

LIBRARIES = ("scipy.special",)
CLASS = 0  # the first node; the inputs follow in their order
MOST_CELLS = 200_000  # no arc is added that would make one node's table larger
PRIOR_COUNT = 0.5  # of the score, whatever the tables' smoothing

Parents = list[list[int]]
"""For each node, its parents in the order in which they were added."""


@dataclass(frozen=True)
class Nodes:
    """The training rows, with each node's value as a label or a bin. None is missing."""

    codes: Codes  # nodes × rows
    sizes: Ints  # each node's number of values

    def combined(self, nodes: list[int]) -> tuple[Ints, int]:
        """Each row's combination of these nodes' values, the last varying fastest; and how many."""
        sizes = self.sizes[nodes].tolist()
        return np.ravel_multi_index(tuple(self.codes[nodes]), sizes), prod(sizes)

    def score(self, node: int, parents: list[int]) -> float:
        """The log of the probability of the node's values, given these parents' values."""
        cells, count = self.combined([*parents, node])
        counts = np.bincount(cells, minlength=count)
        return float(self._scores(counts.reshape(1, -1, self.sizes[node]))[0])

    def scores_with(self, node: int, parents: list[int], candidates: Ints) -> Floats:
        """For every node, the score with it as one more parent; or −∞, if it cannot be one."""
        check_cancelled()
        scores, size = np.full(len(self.sizes), -np.inf), self.sizes[node]
        cells, count = self.combined([*parents, node])
        candidates = candidates[self.sizes[candidates] * count <= MOST_CELLS]
        for run, counts in joint_counts(cells, count, self.codes, self.sizes, candidates):
            own_last = counts.reshape(len(run), count // size, size, -1).swapaxes(2, 3)
            scores[run] = self._scores(own_last.reshape(len(run), -1, size))
        return scores

    def _scores(self, counts: Ints) -> Floats:
        """Of tables × combinations × values. Rounding decides ties, so the order is Weka's."""
        tables, combinations, size = counts.shape
        halves = self._log_gamma_of_halves
        terms = np.empty((tables, combinations, size + 3))
        terms[..., :size] = halves[2 * counts + 1]
        terms[..., size] = -halves[2 * counts.sum(axis=2) + size]
        terms[..., size + 1] = -size * halves[1]
        terms[..., size + 2] = halves[size]
        return np.cumsum(terms.reshape(tables, -1), axis=1)[:, -1]

    @cached_property
    def _log_gamma_of_halves(self) -> Floats:
        load_libraries(*LIBRARIES)
        from scipy.special import gammaln

        return gammaln(PRIOR_COUNT * np.arange(2 * self.codes.shape[1] + self.sizes.max() + 1))


def _class_alone(nodes: Nodes) -> Parents:
    return [[]] + [[CLASS] for _ in nodes.sizes[1:]]


def k2_parents(nodes: Nodes, max_parents: int) -> Parents:
    """Each input takes the earlier one that raises its score most, while any does."""
    parents = _class_alone(nodes)
    for node, own in enumerate(parents[1:], 1):
        while len(own) < min(max_parents, node):
            scores = nodes.scores_with(node, own, np.setdiff1d(np.arange(node), own))
            if scores.max() <= nodes.score(node, own):
                break
            own.append(int(scores.argmax()))
    return parents


def tan_parents(nodes: Nodes) -> Parents:
    """Join the inputs in a tree, always by the pair that gains most and has one end joined."""
    parents = _class_alone(nodes)
    inputs = np.arange(1, len(parents))
    gains = np.full((len(parents), len(parents)), -np.inf)
    for node in range(1, len(parents)):
        scores = nodes.scores_with(node, [CLASS], inputs[inputs != node])
        gains[node] = scores - nodes.score(node, [CLASS])
    is_joined = np.zeros(len(parents), bool)
    open_gains = gains
    while open_gains.max() > -np.inf:
        first, second = divmod(int(open_gains.argmax()), len(parents))
        # Weka points the arc against the direction that it scored.
        if parents[second] == [CLASS]:
            parents[second].append(first)
        else:
            parents[first].append(second)
        is_joined[[first, second]] = True
        open_gains = np.where(is_joined[:, None] != is_joined, gains, -np.inf)
    return parents
