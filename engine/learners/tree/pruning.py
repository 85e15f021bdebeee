"""The ways to prune a grown tree. Each leaves the grown tree as it is, and records why."""

from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.libraries import load_libraries
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.tree.growing import Grown, TrainingRows, with_room
from fitbench.engine.learners.tree.kernels import KERNELS, OUT_OF_ROOM, SLACK
from fitbench.engine.learners.tree.kernels.pruning import (
    PRUNED,
    UNJUDGED,
    Estimates,
    Record,
    prune_by_cost,
    prune_by_estimate,
)
from fitbench.engine.learners.tree.kernels.routing import Nodes, list_reached, recount
from fitbench.engine.learners.tree.structure import Tree, leaf_labels, parents_of
from fitbench.engine.learners.tree.trace import Trace
from fitbench.engine.learners.tree.verdicts import Verdict, bits


@dataclass(frozen=True)
class Pruning:
    """A tree on its way from grown to final. Nodes that are cut off stay in the arrays."""

    grown: Grown
    nodes: Nodes
    record: Record
    estimates: Estimates | None = None  # once C4.5's pruning is done

    @classmethod
    def of(cls, grown: Grown) -> "Pruning":
        """Before any pruning."""
        return cls(grown, grown.nodes, _blank_record(len(grown.nodes.tests)))

    @property
    def errors(self) -> Floats:
        """Of each node, were it a leaf."""
        by_class = np.ascontiguousarray(self.nodes.counts.T)  # numpy reduces short rows slowly
        return by_class.sum(axis=0) - by_class.max(axis=0)

    @property
    def weight(self) -> float:
        """Of all the rows that the tree grew on."""
        return float(self.nodes.counts[0].sum())

    def collapsed(self) -> "Pruning":
        """Subtrees that err as often as a leaf would."""
        record, _ = self._judged(self.errors, slack=1e-3, compound=False)
        verdicts = np.where(record.verdicts == PRUNED, Verdict.COLLAPSED, UNJUDGED)
        return self._cut(record._replace(verdicts=verdicts))

    def by_cost(self, as_leaf: Floats, per_test: float = 0.0) -> "Pruning":
        """Cut each subtree that costs no less than a leaf. `as_leaf` is each node's cost as one."""
        return self._cut(self._judged(as_leaf, per_test)[0])

    def by_description_length(self, attributes: int) -> "Pruning":
        """Cut each subtree that takes no fewer bits to describe than a leaf, errors included."""
        per_test, per_leaf, per_error = bits(attributes, self.nodes.counts.shape[1], self.weight)
        return self.by_cost(per_leaf + per_error * self.errors, per_test)

    def to_size(self, most_nodes: int) -> "Pruning":
        """The largest tree in the weakest-link sequence that is small enough.

        Each tree in it is the cheapest at some price per leaf, so the price is found by halving.
        """
        errors, low, high = self.errors, 0.0, self.weight
        record, size = self._judged(errors)
        if size <= most_nodes:
            return self._cut(record)
        while size != most_nodes and high - low > 1e-4 * high + SLACK:
            price = (low + high) / 2
            size = self._judged(errors + price)[1]
            if size > most_nodes:
                low = price
            else:
                high = price
        return self.by_cost(errors + high)

    def within_size(self, most_nodes: int) -> "Pruning":
        """A pruned tree with its weakest links cut too, if it is larger than this."""
        reached = self._reached()
        if len(reached) <= most_nodes:
            return self
        smaller = replace(self, record=_blank_record(len(self.nodes.tests))).to_size(most_nodes)
        is_cut = reached[smaller.nodes.widths[reached] < self.nodes.widths[reached]]
        record = Record(*(each.copy() for each in self.record))
        record.verdicts[record.origins[is_cut]] = Verdict.TOO_LARGE
        record.figures[record.origins[is_cut]] = most_nodes
        return replace(self, nodes=smaller.nodes, record=record)

    def by_held_out_errors(self, held_out: Sample, context: Context) -> "Pruning":
        """Cut each subtree that does no better than a leaf on these rows."""
        training, size = TrainingRows.of(held_out, context), len(self.nodes.tests)

        def count(room: int) -> Floats | None:
            nodes = self.nodes._replace(counts=np.zeros_like(self.nodes.counts))
            buffer = training.buffer(size, self._widest, room)
            return None if KERNELS.call(recount, training.cells, nodes, buffer) else nodes.counts

        counts, labels = with_room(count), leaf_labels(self.nodes)
        return self.by_cost(counts.sum(axis=1) - counts[np.arange(size), labels])

    def by_estimate(self, confidence: float, raising: bool) -> "Pruning":
        """C4.5's pruning, by upper confidence limits on the errors."""
        training, (size, classes) = self.grown.training, self.nodes.counts.shape
        tested = np.unique(self.nodes.tests[self.nodes.widths > 0])
        is_complete = np.ones(len(training.sample.table), bool)
        for column in tested[training.coded.has_missing[tested]]:
            is_complete &= ~np.isnan(training.sample.table.values[:, column])
        z, scratch = NormalDist().inv_cdf(1 - confidence), np.empty(classes)
        workings = np.zeros((size, 3))
        estimates = Estimates(
            confidence, z, raising, np.empty(size), is_complete, scratch, workings
        )

        def prune(room: int) -> Pruning | None:
            nodes = Nodes(*(each.copy() for each in self.nodes))
            record = Record(*(each.copy() for each in self.record))
            buffer = training.buffer(2 * size, self._widest, room)
            outcome = KERNELS.call(
                prune_by_estimate, training.cells, nodes, buffer, record, estimates
            )
            return None if outcome == OUT_OF_ROOM else Pruning(self.grown, nodes, record, estimates)

        return with_room(prune)

    def stopped_early(self, least_rows: float, least_gain: float, level: float) -> "Pruning":
        """Each rule looks at one node alone, so applying it after growing gives the same tree."""
        record, nodes = _blank_record(len(self.nodes.tests)), self.nodes
        weights, gains = nodes.counts.sum(axis=1), self.grown.candidates.gains
        p_values = _chi_square_p_values(nodes)
        rules = (  # the last that holds is the one named
            (Verdict.INSIGNIFICANT, p_values > level, p_values, level),
            (Verdict.LITTLE_GAIN, gains < least_gain, gains, least_gain),
            (Verdict.FEW_ROWS, weights < least_rows - SLACK, weights, least_rows),
        )
        record.verdicts[nodes.widths > 0] = Verdict.PASSED
        record.figures[:] = np.column_stack([weights, gains, p_values])
        for verdict, holds, figures, limit in rules:
            stopped = holds & (nodes.widths > 0)
            record.verdicts[stopped] = verdict
            record.figures[stopped, 0], record.figures[stopped, 1] = figures[stopped], limit
        return self._cut(record)

    def finished(self) -> Tree:
        """The nodes that are left, on their own."""
        reached = self._reached()
        nodes = Nodes(*(each[reached] for each in self.nodes))
        return self._tree(nodes._replace(firsts=nodes.widths.cumsum() - nodes.widths + 1))

    def trace(self, method: str, criterion: str, max_depth: int | None) -> Trace:
        """How the finished tree came about."""
        grown, candidates = self.grown, self.grown.candidates
        verdicts, figures = self.record.verdicts.copy(), self.record.figures.copy()
        is_mixed = np.count_nonzero(grown.nodes.counts, axis=1) > 1
        too_deep = is_mixed & (candidates.depths == max_depth)
        verdicts[too_deep], figures[too_deep] = Verdict.TOO_DEEP, max_depth or 0
        return Trace(
            self._tree(Nodes(*(each.copy() for each in grown.nodes))),
            method,
            criterion,
            self.record.origins[self._reached()],
            verdicts,
            figures,
            np.array(grown.training.sample.table.inputs, np.intp),
            candidates.of_node,
            candidates.offers.copy(),
            self.estimates.confidence if self.estimates else None,
            self.estimates.workings if self.estimates else None,
        )

    def _reached(self) -> Ints:
        reached = np.empty(len(self.nodes.tests), np.int64)
        count = KERNELS.call(list_reached, self.grown.training.cells, self.nodes, reached)
        return reached[:count]

    def _tree(self, nodes: Nodes) -> Tree:
        sample = self.grown.training.sample
        arrays = nodes.tests, nodes.thresholds, nodes.firsts, nodes.widths, nodes.counts
        return Tree(
            sample.table.schema,
            sample.labels,
            *arrays,
            self.grown.tiny_columns,
            binary_splits=self.grown.binary_splits,
        )

    @property
    def _widest(self) -> int:
        return int(self.nodes.widths.max())

    def _judged(
        self, as_leaf: Floats, per_test: float = 0.0, slack: float = SLACK, compound: bool = True
    ) -> tuple[Record, int]:
        record, cells = _blank_record(len(as_leaf)), self.grown.training.cells
        arguments = self.nodes, record, as_leaf, float(per_test), slack, compound
        return record, KERNELS.call(prune_by_cost, cells, *arguments)

    def _cut(self, new: Record) -> "Pruning":
        judged = new.verdicts != UNJUDGED
        kept = (new.verdicts == Verdict.KEPT) | (new.verdicts == Verdict.PASSED)
        verdicts = np.where(judged, new.verdicts, self.record.verdicts)
        figures = np.where(judged[:, None], new.figures, self.record.figures)
        nodes = self.nodes._replace(widths=np.where(judged & ~kept, 0, self.nodes.widths))
        return replace(self, nodes=nodes, record=Record(self.record.origins, verdicts, figures))


def _blank_record(size: int) -> Record:
    return Record(np.arange(size), np.full(size, UNJUDGED), np.zeros((size, 3)))


def _chi_square_p_values(nodes: Nodes) -> Floats:
    """For each test, that branch and class are independent."""
    load_libraries("scipy.special")
    from scipy.special import chdtrc

    size, counts = len(nodes.tests), nodes.counts
    parents: Ints = parents_of(nodes)[1:]
    totals = counts.sum(axis=1)
    expected = counts[parents] * (totals[1:] / totals[parents])[:, None]
    terms = (counts[1:] - expected) ** 2 / np.where(expected > 0, expected, np.inf)
    branches = np.bincount(parents, totals[1:] > 0, size)
    freedom = (branches - 1) * ((counts > 0).sum(axis=1) - 1)
    return chdtrc(np.maximum(freedom, 1), np.bincount(parents, terms.sum(axis=1), size))
