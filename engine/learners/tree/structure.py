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
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.learners.model import DecisionRule, ShowsAnswers
from fitbench.engine.learners.rules.conditions import Condition
from fitbench.engine.learners.rules.rule_list import Listing, RuleList
from fitbench.engine.learners.rules.wording import java_style, leaf_text
from fitbench.engine.learners.tree.kernels import SLACK
from fitbench.engine.learners.tree.kernels.routing import Nodes
from fitbench.engine.metrics.predictions import UNCLASSIFIED, Prediction

MOST_BARS = 100  # deeper branches are numbered, or a text would grow with the square of the depth


def children_of(nodes: Nodes, parents: Ints) -> Ints:
    """The children of all these nodes, in their order."""
    widths = nodes.widths[parents]
    listed_before = widths.cumsum() - widths
    return np.repeat(nodes.firsts[parents] - listed_before, widths) + np.arange(widths.sum())


def levels(nodes: Nodes) -> Iterator[Ints]:
    """The nodes that can be reached, from the root down."""
    level = np.zeros(1, np.intp)
    while len(level):
        yield level
        level = children_of(nodes, level)


def depths(nodes: Nodes) -> Ints:
    """For each node, the number of tests above it."""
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


def branch_condition(nodes: Nodes, parent: int, child: int, if_missing: float) -> Condition:
    """The condition on the branch from a node to its child."""
    column, threshold = int(nodes.tests[parent]), float(nodes.thresholds[parent])
    branch = int(child - nodes.firsts[parent])
    if math.isnan(threshold):
        return Condition(column, "=", branch, if_missing)
    if nodes.by_equality[parent]:
        return Condition(column, "!=" if branch else "=", threshold, if_missing)
    return Condition(column, ">" if branch else "<=", threshold, if_missing)


@stored("leaf-listing")
@dataclass(frozen=True)
class LeafListing(Listing):
    """A tree's leaves as rules, one to a line."""

    tiny_columns: tuple[int, ...] = ()  # the attributes whose thresholds need all their digits
    is_java_style: bool = False  # as Weka prints a tree with binary splits

    def threshold(self, condition: Condition) -> str:
        if self.is_java_style:
            return java_style(condition.value)
        if condition.column in self.tiny_columns:
            return repr(condition.value).removesuffix(".0")
        return trimmed(condition.value, 6)

    def lines(self, rules: RuleList) -> Iterator[str]:
        for number in range(len(rules)):
            yield f"{rules.rule_text(number)}: {rules.leaf_text(number)}"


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
    binary_splits: bool = False  # each nominal test sets the label in `thresholds` against the rest
    added_counts: Floats | None = None  # by class: what smoothing adds to every node's counts

    def validate(self) -> None:
        """Raise ValueError unless the arrays make a tree: compiled code trusts them."""
        inner = np.flatnonzero(self.widths)
        is_sound = (
            self.counts.shape == (self.size, len(self.labels))
            and self.thresholds.shape == self.firsts.shape == self.widths.shape == (self.size,)
            and ((self.tests >= 0) & (self.tests < len(self.attributes))).all()
            and np.array_equal(np.sort(children_of(self.nodes, inner)), np.arange(1, self.size))
            and (self.firsts[inner] > inner).all()
            and (self.widths[inner] >= 2).all()
            and (self.added_counts is None or self.added_counts.shape == (len(self.labels),))
            and (self.decided_shares is None or self.decided_shares.shape == self.counts.shape)
        )
        if not is_sound:
            raise ValueError("the nodes make no tree")

    def probabilities(self) -> Floats:
        """Nodes × classes. Without smoothing or shrinkage, each node's class frequencies."""
        if self.decided_shares is not None:
            return self.decided_shares
        counts, weights = self.counts, self.weights
        if self.added_counts is not None:
            counts, weights = counts + self.added_counts, weights + self.added_counts.sum()
        shares = counts / np.maximum(weights, 1e-300)[:, None]
        if self.shrinkage:
            for level in islice(levels(self.nodes), 1, None):
                borrowed = self.shrinkage * shares[self.parents[level]]
                shares[level] = (counts[level] + borrowed) / (weights[level, None] + self.shrinkage)
        return shares

    def leaf_probabilities(self) -> Floats:
        """What each node gives as a leaf. An empty one gives its parent's probabilities."""
        answering = np.where(self.weights > SLACK, np.arange(self.size), self.parents)
        return self.probabilities()[answering].round(12)

    def decided_by(self, rule: DecisionRule) -> "Tree":
        decided = rule(Prediction(self.leaf_probabilities(), self.answers))
        return replace(self, decided_shares=decided.shares, decisions=decided.decisions)

    @cached_property
    def nodes(self) -> Nodes:
        """The arrays, as the kernels take them."""
        by_equality = np.zeros(self.size, bool)
        if self.binary_splits:
            by_equality = np.array([self.attributes[test].is_nominal for test in self.tests])
        arrays = self.tests, self.thresholds, self.firsts, self.widths, self.counts
        return Nodes(*arrays, by_equality)

    @property
    def size(self) -> int:
        """The number of nodes."""
        return len(self.tests)

    @property
    def leaves(self) -> int:
        """The number of leaves."""
        return int((self.widths == 0).sum())

    @cached_property
    def parents(self) -> Ints:
        """Each node's parent; 0 for the root."""
        return parents_of(self.nodes)

    @cached_property
    def depths(self) -> Ints:
        """For each node, the number of tests above it."""
        return depths(self.nodes)

    @cached_property
    def answers(self) -> Ints:
        """What each node would answer, were it a leaf: a class, or UNCLASSIFIED."""
        if self.decisions is not None:
            return self.decisions
        if self.added_counts is not None:
            return self.leaf_probabilities().argmax(axis=1)
        return leaf_labels(self.nodes)

    def answer_text(self, node: int) -> str:
        """The node's answer in words."""
        answer = self.answers[node]
        return "no answer" if answer == UNCLASSIFIED else self.labels[answer]

    @cached_property
    def weights(self) -> Floats:
        """The weight of each node's training rows."""
        return self.counts.sum(axis=1)

    @cached_property
    def errors(self) -> Floats:
        """Of each node, were it a leaf."""
        wrong = self.weights - self.counts[np.arange(self.size), self.answers]
        return np.where(self.answers == UNCLASSIFIED, 0, wrong)

    def children(self, node: int) -> range:
        """A node's children, in the order of its branches."""
        return range(self.firsts[node], self.firsts[node] + self.widths[node])

    def path(self, node: int) -> list[int]:
        """From below the root down to the node."""
        steps = []
        while node:
            steps.append(node)
            node = int(self.parents[node])
        return steps[::-1]

    def depth_first(self) -> Iterator[int]:
        """The nodes in the order that the text lists them."""
        waiting = [0]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(self.children(node)))

    def attribute_name(self, node: int) -> str:
        """Of the attribute that a node tests."""
        return self.attributes[self.tests[node]].name

    def branch_test(self, child: int) -> Condition:
        """What a row must meet to come here from the node's parent."""
        parent = self.parents[child]
        part = self.weights[child] / max(self.weights[parent], 1e-300)
        return branch_condition(self.nodes, parent, child, float(part))

    def condition(self, child: int) -> str:
        """What its parent's test answered, such as “<= 0.6”."""
        test = self.branch_test(child)
        attribute = self.attributes[test.column]
        if attribute.kind is Kind.NUMERIC:
            return f"{test.relation} {self.listing.threshold(test)}"
        return f"{test.relation} {attribute.text(test.value)}"

    @cached_property
    def listing(self) -> LeafListing:
        """How the tree prints its thresholds, and its leaves as rules."""
        return LeafListing(self.tiny_columns, self.binary_splits)

    def conditions(self, node: int) -> str:
        """All that lead to the node."""
        steps = self.path(node)
        return " and ".join(
            f"{self.attribute_name(self.parents[at])} {self.condition(at)}" for at in steps
        )

    def leaf_text(self, node: int) -> str:
        """The node as a leaf, such as “yes (4.0/1.0)”."""
        return leaf_text(self.answer_text(node), self.weights[node], self.errors[node])

    def as_text(self, most_lines: int | None = None) -> str:
        """One line for each branch, or for the first so many."""

        def line(node: int) -> str:
            ending = "" if self.widths[node] else f": {self.leaf_text(node)}"
            test = f"{self.attribute_name(self.parents[node])} {self.condition(node)}"
            bars = self.depths[node] - 1
            indent = "|   " * bars if bars < MOST_BARS else f"[depth {bars + 1}] "
            return indent + test + ending

        below_root = islice(self.depth_first(), 1, None)
        lines = [line(node) for node in islice(below_root, most_lines)]
        rest = self.size - 1 - len(lines)
        if rest:
            lines.append(f"… and {rest:,} more branches, which Copy and Export include")
        return "\n".join(lines) or f": {self.leaf_text(0)}"

    def rows_at(self, node: int, table: Table) -> Ints:
        """Those that reach the node, wholly or, through an unknown value, in part."""
        sample = Sample.of(table)
        for step in self.path(node):
            test = self.branch_test(step)
            sample = sample.take(test.degrees(sample.column(test.column)) > 0)
        return sample.rows

    def as_rules(self) -> RuleList:
        """One rule for each leaf. Of two bounds on one side of a number, the tighter is kept."""
        leaves, rules, paths = [], [], dict[int, tuple[Condition, ...]]({0: ()})
        for node in self.depth_first():
            path = paths.pop(node)
            for child in self.children(node):
                paths[child] = _extended(path, self.branch_test(child))
            if not self.widths[node]:
                leaves.append(node)
                rules.append(path)
        figures = self.counts[leaves], self.leaf_probabilities()[leaves], self.answers[leaves]
        return RuleList(self.listing, self.attributes, self.labels, tuple(rules), *figures)


def _extended(path: tuple[Condition, ...], test: Condition) -> tuple[Condition, ...]:
    """With one more condition, in place of those that it implies."""
    kept, part = [], test.if_missing
    for earlier in path:
        is_tighter = test.relation == earlier.relation and test.relation != "!="
        if earlier.column == test.column and (is_tighter or test.relation == "="):
            part *= earlier.if_missing
        else:
            kept.append(earlier)
    return (*kept, replace(test, if_missing=part))
