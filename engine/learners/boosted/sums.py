"""A sum of trees, as plain arrays.

LightGBM's own text is not what is stored: its parser trusts it, and a damaged one can crash.
"""

import re
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, softmax
from fitbench.engine.core.stored import stored
from fitbench.engine.learners.boosted.kernels import KERNELS
from fitbench.engine.learners.boosted.kernels.descent import add_leaves

# The bits of LightGBM's `decision_type`.
_TESTS_LABELS, _MISSING_GOES_LOW, _HAS_SEEN_MISSING = 1, 2, 8


@stored("tree-sum")
@dataclass(frozen=True, eq=False)
class TreeSum:
    """Binary trees that add to each output in turn. Two classes share one output.

    Nodes are numbered through all the trees, each after its parent; leaf i is numbered −i − 1.
    """

    width: int
    outputs: int
    roots: Ints
    columns: Ints  # that each node tests
    thresholds: Floats  # a number up to this goes low
    children: Ints  # nodes × (low, high, missing)
    label_runs: Ints  # nodes × (start, length) in `label_bits`; the length is 0 for a number
    label_bits: Ints  # 32 to an entry, set for the labels that go low
    leaves: Floats

    @classmethod
    def read(cls, text: str, width: int, outputs: int) -> "TreeSum":
        """From the text of a model that LightGBM has just grown."""
        leaf_counts = _numbers(text, "num_leaves", np.intp)
        node_counts = leaf_counts - 1
        first_nodes, first_leaves = _starts(node_counts), _starts(leaf_counts)
        tree_of = np.repeat(np.arange(len(node_counts)), node_counts)

        def renumbered(key: str) -> Ints:
            own = _numbers(text, key, np.intp)
            return np.where(own >= 0, own + first_nodes[tree_of], own - first_leaves[tree_of])

        low, high = renumbered("left_child"), renumbered("right_child")
        thresholds, flags = _numbers(text, "threshold"), _numbers(text, "decision_type", np.intp)
        tests_labels = flags & _TESTS_LABELS > 0
        # Where training met no gap, a missing number counts as 0, which is the mean.
        missing_is_low = np.where(
            flags & _HAS_SEEN_MISSING, flags & _MISSING_GOES_LOW > 0, thresholds >= 0
        )
        lengths = np.diff(_numbers(text, "cat_boundaries", np.intp))
        lengths = lengths[lengths > 0]  # each tree's boundaries start again from 0
        label_runs = np.zeros((len(flags), 2), np.intp)
        label_runs[tests_labels] = np.column_stack([_starts(lengths), lengths])
        return cls(
            width,
            outputs,
            np.where(node_counts > 0, first_nodes, ~first_leaves),
            _numbers(text, "split_feature", np.intp),
            thresholds,
            np.column_stack([low, high, np.where(missing_is_low & ~tests_labels, low, high)]),
            label_runs,
            _numbers(text, "cat_threshold", np.intp),
            _numbers(text, "leaf_value"),
        )

    def validate(self) -> None:
        """Raise ValueError unless every path ends at a leaf: compiled code trusts the arrays."""
        nodes = len(self.columns)
        forms = (
            (self.roots, np.intp, (len(self.roots),)),
            (self.columns, np.intp, (nodes,)),
            (self.thresholds, float, (nodes,)),
            (self.children, np.intp, (nodes, 3)),
            (self.label_runs, np.intp, (nodes, 2)),
            (self.label_bits, np.intp, (len(self.label_bits),)),
            (self.leaves, float, (len(self.leaves),)),
        )
        if any(array.dtype != kind or array.shape != shape for array, kind, shape in forms):
            raise ValueError("the trees' arrays do not fit together")
        targets = np.append(self.roots, self.children)
        is_sound = (
            1 <= self.outputs <= len(self.roots)
            and ((-len(self.leaves) <= targets) & (targets < nodes)).all()
            and ((self.children < 0) | (self.children > np.arange(nodes)[:, None])).all()
            and ((self.columns >= 0) & (self.columns < self.width)).all()
            and (self.label_runs >= 0).all()
            and (self.label_runs[:, 0] <= len(self.label_bits) - self.label_runs[:, 1]).all()
            and np.isfinite(self.leaves).all()
        )
        if not is_sound:
            raise ValueError("the trees are damaged")

    def probabilities(self, rows: Floats) -> Floats:
        """Rows × classes."""
        if rows.shape[1] != self.width:
            raise ValueError("the rows do not fit the trees")
        nodes = self.columns, self.thresholds, self.children, self.label_runs
        trees = self.roots, *nodes, self.label_bits, self.leaves
        scores = np.zeros((len(rows), self.outputs))
        visits = len(rows) * len(self.roots)
        KERNELS.call(add_leaves, visits, np.ascontiguousarray(rows, float), trees, scores)
        if self.outputs == 1:
            scores = np.pad(scores, [(0, 0), (1, 0)])
        return softmax(scores)


def _numbers(text: str, key: str, kind: type = float) -> np.ndarray:
    """Every tree's values under this key, one after another."""
    return np.array(" ".join(re.findall(rf"\n{key}=(.*)", text)).split(), kind)


def _starts(lengths: Ints) -> Ints:
    return np.cumsum(lengths) - lengths


def exercise() -> None:
    """Call the kernel, so that it is compiled or loaded."""
    TreeSum.read("\nnum_leaves=1\nleaf_value=0", 1, 1).probabilities(np.zeros((2, 1)))
