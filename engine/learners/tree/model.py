"""A fitted tree."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.learners.tree.kernels import KERNELS
from fitbench.engine.learners.tree.kernels.routing import answer
from fitbench.engine.learners.tree.sorting import columns_of
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.learners.tree.trace import Trace
from fitbench.engine.metrics.predictions import Prediction


@stored("tree-model")
@dataclass(frozen=True, eq=False)
class TreeModel(Model):
    """The pruned tree. Only a model that the user will see keeps the trace of its growth."""

    tree: Tree
    trace: Trace | None = None

    @cached_property
    def _node_shares(self) -> Floats:
        return self.tree.probabilities()

    def predict(self, sample: Sample) -> Prediction:
        tree, cells = self.tree, sample.table.values.size
        if len(sample.table.attributes) < len(tree.attributes):  # compiled code would not notice
            raise ValueError("the rows do not fit the tree")
        shares = np.zeros((len(sample), len(tree.labels)))
        nodes = tree.nodes._replace(counts=self._node_shares)
        rows = columns_of(sample.table), np.array(sample.rows, np.int64)
        stack, parts = np.empty(tree.size, np.int64), np.empty(tree.size)
        KERNELS.call(answer, cells, nodes, tree.weights, *rows, shares, stack, parts)
        return Prediction.likeliest(shares.round(12, out=shares))  # so that a tie is a tie

    def describe(self) -> Description:
        return Description((self.tree,), details=(self.trace,) if self.trace else ())

    def shrunk(self, strength: float) -> Model:
        return self._changed(shrinkage=strength)

    def smoothed(self, added_counts: Floats) -> "TreeModel":
        """With so many rows of each class added to every node, for its probabilities."""
        return self._changed(added_counts=added_counts)

    def _changed(self, **fields: Any) -> "TreeModel":
        trace = self.trace
        if trace:
            trace = replace(trace, grown=replace(trace.grown, **fields))
        return TreeModel(replace(self.tree, **fields), trace)
