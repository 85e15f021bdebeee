"""A finished tree as plain arrays, and as text."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.numbers import trimmed
from fitbench.engine.core.stored import stored
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.learners.model import DecisionRule, ShowsAnswers
from fitbench.engine.learners.tree.kernels import SLACK
from fitbench.engine.learners.tree.kernels.routing import Nodes
from fitbench.engine.metrics.predictions import UNCLASSIFIED, Prediction


def children_of(nodes: Nodes, parents: Ints) -> Ints:
    widths = nodes.widths[parents]
    return np.repeat(nodes.firsts[parents] - widths.cumsum() + widths, widths) + np.arange(
        widths.sum()
    )


def levels(nodes: Nodes) -> Iterator[Ints]:
    """The nodes that can be reached, from the root down."""
    level = np.zeros(1, np.intp)
    while len(level):
        yield level
        level = children_of(nodes, level)


def depths(nodes: Nodes) -> Ints:
    found = np.zeros(len(nodes.tests), np.intp)
    for depth, level in enumerate(levels(nodes)):
        found[level] = depth
    return found


def parents_of(nodes: Nodes) -> Ints:
    """The root, and a node that is cut off, have 0."""
    everyone, found = np.arange(len(nodes.tests)), np.zeros(len(nodes.tests), np.intp)
    found[children_of(nodes, everyone)] = np.repeat(everyone, nodes.widths)
    return found


def leaf_labels(nodes: Nodes) -> Ints:
    """The first heaviest class. An empty node has its parent's."""
    counts = nodes.counts
    own = (counts >= counts.max(axis=1, keepdims=True) - SLACK).argmax(axis=1)
    return np.where(counts.sum(axis=1) > SLACK, own, own[parents_of(nodes)])


def weight_text(weight: float) -> str:
    return repr(math.floor(100 * weight + 0.5) / 100)


@stored("tree")
@dataclass(frozen=True, eq=False)
class Tree(Block, ShowsAnswers):
    """A decision tree. The arrays are those of `Nodes`."""

    title = "Tree"

    attributes: tuple[Attribute, ...]  # the table's
    labels: tuple[str, ...]
    tests: Ints
    thresholds: Floats
    firsts: Ints
    widths: Ints
    counts: Floats
    tiny_columns: tuple[int, ...] = ()  # the attributes whose thresholds need all their digits
    shrinkage: float = 0.0  # the rows' worth of its parent's probabilities that a node borrows
    decided_shares: Floats | None = None  # each node's, after costs or rebalancing
    decisions: Ints | None = None  # likewise

    def validate(self) -> None:
        """Raise ValueError unless the arrays make a tree: compiled code trusts them."""
        inner = np.flatnonzero(self.widths)
        firsts, tests = self.firsts[inner], self.tests[inner]
        is_sound = (
            self.counts.shape == (self.size, len(self.labels))
            and self.thresholds.shape == self.firsts.shape == self.widths.shape == (self.size,)
            and np.array_equal(np.sort(children_of(self.nodes, inner)), np.arange(1, self.size))
            and (firsts > inner).all()
            and ((tests >= 0) & (tests < len(self.attributes))).all()
            and (self.widths[inner] >= 2).all()
        )
        if not is_sound:
            raise ValueError("the nodes make no tree")

    def probabilities(self) -> Floats:
        """Nodes × classes. Without shrinkage, these are each node's class frequencies."""
        if self.decided_shares is not None:
            return self.decided_shares
        shares = self.counts / np.maximum(self.weights, 1e-300)[:, None]
        for level in list(levels(self.nodes))[1:] if self.shrinkage else ():
            borrowed = self.shrinkage * shares[self.parents[level]]
            totals = self.weights[level, None] + self.shrinkage
            shares[level] = (self.counts[level] + borrowed) / totals
        return shares

    def decided_by(self, rule: DecisionRule) -> "Tree":
        answering = np.where(self.weights > SLACK, np.arange(self.size), self.parents)
        shares = self.probabilities()[answering].round(12)
        decided = rule(Prediction(shares, self.answers))
        return replace(self, decided_shares=decided.shares, decisions=decided.decisions)

    @property
    def nodes(self) -> Nodes:
        return Nodes(self.tests, self.thresholds, self.firsts, self.widths, self.counts)

    @property
    def size(self) -> int:
        return len(self.tests)

    @property
    def leaves(self) -> int:
        return int((self.widths == 0).sum())

    @cached_property
    def parents(self) -> Ints:
        return parents_of(self.nodes)

    @cached_property
    def depths(self) -> Ints:
        return depths(self.nodes)

    @cached_property
    def answers(self) -> Ints:
        """What each node would answer, were it a leaf: a class, or UNCLASSIFIED."""
        return leaf_labels(self.nodes) if self.decisions is None else self.decisions

    def answer_text(self, node: int) -> str:
        """The node's answer in words."""
        answer = self.answers[node]
        return "no answer" if answer == UNCLASSIFIED else self.labels[answer]

    @cached_property
    def weights(self) -> Floats:
        return self.counts.sum(axis=1)

    @cached_property
    def errors(self) -> Floats:
        """Of each node, were it a leaf."""
        wrong = self.weights - self.counts[np.arange(self.size), self.answers]
        return np.where(self.answers == UNCLASSIFIED, 0, wrong)

    def children(self, node: int) -> range:
        return range(self.firsts[node], self.firsts[node] + self.widths[node])

    def path(self, node: int) -> list[int]:
        """From below the root down to the node."""
        steps = []
        while node:
            steps.append(node)
            node = int(self.parents[node])
        return steps[::-1]

    def depth_first(self) -> Iterator[int]:
        waiting = [0]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(self.children(node)))

    def attribute_name(self, node: int) -> str:
        return self.attributes[self.tests[node]].name

    def condition(self, child: int) -> str:
        """What its parent's test answered, such as “<= 0.6”."""
        parent = self.parents[child]
        attribute, branch = self.attributes[self.tests[parent]], child - self.firsts[parent]
        if attribute.is_nominal:
            return f"= {attribute.labels[branch]}"
        threshold = self.thresholds[parent]
        exact = attribute.kind is Kind.DATE or self.tests[parent] in self.tiny_columns
        sign = ">" if branch else "<="
        return f"{sign} {attribute.text(threshold) if exact else trimmed(threshold, 6)}"

    def conditions(self, node: int) -> str:
        """All that lead to the node."""
        steps = self.path(node)
        return " and ".join(
            f"{self.attribute_name(self.parents[at])} {self.condition(at)}" for at in steps
        )

    def leaf_text(self, node: int) -> str:
        errors = f"/{weight_text(self.errors[node])}" if self.errors[node] > SLACK else ""
        return f"{self.answer_text(node)} ({weight_text(self.weights[node])}{errors})"

    def as_text(self, most_lines: int | None = None) -> str:
        """One line for each branch, or for the first so many."""

        def line(node: int) -> str:
            ending = "" if self.widths[node] else f": {self.leaf_text(node)}"
            test = f"{self.attribute_name(self.parents[node])} {self.condition(node)}"
            return "|   " * (self.depths[node] - 1) + test + ending

        lines = [*map(line, islice(filter(None, self.depth_first()), most_lines))]
        rest = self.size - 1 - len(lines)
        if rest:
            lines.append(f"… and {rest:,} more branches, which Copy and Export include")
        return "\n".join(lines) or f": {self.leaf_text(0)}"

    def rows_at(self, node: int, table: Table) -> Ints:
        """Those that reach the node, wholly or, through an unknown value, in part."""
        rows = np.arange(len(table))
        for step in self.path(node):
            parent = self.parents[step]
            values, threshold = table.values[:, self.tests[parent]][rows], self.thresholds[parent]
            branches = values if np.isnan(threshold) else values > threshold
            goes_everywhere = np.isnan(values) & (self.weights[step] > SLACK)
            rows = rows[(branches == step - self.firsts[parent]) | goes_everywhere]
        return rows
