"""A fitted tree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.compiling import call
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Description, Model, Prediction
from fitbench.engine.learners.tree.kernels.routing import Nodes, answer
from fitbench.engine.learners.tree.pruning import Pruning
from fitbench.engine.learners.tree.sorting import columns_of
from fitbench.engine.learners.tree.structure import Tree, levels
from fitbench.engine.learners.tree.trace import Trace


@dataclass(frozen=True)
class TreeModel(Model):
    pruning: Pruning
    method: str
    criterion: str

    def predict(self, sample: Sample) -> Prediction:
        nodes, cells = self.pruning.nodes, self.pruning.grown.training.cells
        shares, totals = np.zeros((len(sample), nodes.counts.shape[1])), nodes.counts.sum(axis=1)
        rows = columns_of(sample.table), np.array(sample.rows, np.int64)
        scratch = np.empty(len(totals), np.int64), np.empty(len(totals))
        call(answer, max(cells, len(sample)), nodes, totals, *rows, shares, *scratch)
        return Prediction.by_share(shares.round(12, out=shares))  # so that a tie is a tie

    @cached_property
    def reached(self) -> Ints:
        """The nodes that pruning left, level by level."""
        return np.concatenate(list(levels(self.pruning.nodes)))

    def describe(self) -> Description:
        grown, record = self.pruning.grown, self.pruning.record
        final = Nodes(*(each[self.reached] for each in self.pruning.nodes))
        tree = self._tree(final._replace(firsts=final.widths.cumsum() - final.widths + 1))
        growth = Trace(
            self._tree(Nodes(*(each.copy() for each in grown.nodes))),
            self.method,
            self.criterion,
            record.origins[self.reached],
            record.verdicts,
            record.figures,
            np.array(grown.training.sample.table.inputs, np.intp),
            grown.candidates.of_node,
            grown.candidates.offers.copy(),
        )
        return Description(tree=tree, details=(growth,))

    def _tree(self, nodes: Nodes) -> Tree:
        grown = self.pruning.grown
        sample = grown.training.sample
        return Tree(sample.table.attributes, sample.labels, *nodes, grown.tiny_columns)
