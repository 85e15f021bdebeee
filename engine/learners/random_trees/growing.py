"""Growing a forest's trees: by our kernels on dense rows, and by scikit-learn on sparse ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fitbench.engine.core.arrays import Floats, Ints, normalised
from fitbench.engine.core.libraries import load_libraries
from fitbench.engine.data.cells import Matrix
from fitbench.engine.learners.random_trees.kernels import KERNELS
from fitbench.engine.learners.random_trees.kernels.ordering import DIGIT_BITS
from fitbench.engine.learners.random_trees.kernels.splitting import (
    MODULUS,
    Bag,
    Nodes,
    Scratch,
    grow,
)

LEAF_CELLS = 200_000  # leaves × classes in one of scikit-learn's trees, which takes the memory


@dataclass(frozen=True)
class RandomTree:
    """One binary tree, before it joins a forest. The root is 0."""

    children: NDArray[np.int32]  # nodes × (low, high); a leaf is its own child
    tests: NDArray[np.int32]
    thresholds: Floats
    vote_counts: NDArray[np.int32]  # by node: the classes in a leaf, and 0 for a test
    vote_classes: NDArray[np.int32]  # these two list each leaf's in turn
    vote_weights: Floats
    depth: int

    @classmethod
    def of(cls, fitted: Any) -> "RandomTree":
        """From one of scikit-learn's."""
        tree = fitted.tree_
        is_leaf, own = tree.children_left < 0, np.arange(tree.node_count)
        frequencies = normalised(tree.value[is_leaf, 0])
        leaves, places = np.nonzero(frequencies)
        return cls(
            np.where(is_leaf, own, [tree.children_left, tree.children_right]).T.astype(np.int32),
            tree.feature.clip(min=0).astype(np.int32),
            tree.threshold.copy(),
            np.bincount(own[is_leaf][leaves], minlength=len(own)).astype(np.int32),
            fitted.classes_[places].astype(np.int32),
            frequencies[leaves, places],
            tree.max_depth,
        )


class DenseGrower:
    """Grows trees on bags of the same rows, whose columns are ranked once."""

    def __init__(self, rows: Matrix, classes: Ints, tried: int, max_depth: int | None) -> None:
        KERNELS.load()  # a forest is too much work to interpret, however small its table
        self._values = np.ascontiguousarray(rows.T, float)
        self._ranks = np.empty(self._values.shape, np.uint32)
        for ranks, values in zip(self._ranks, self._values, strict=True):
            ranks[:] = np.unique(values, return_inverse=True)[1]
        self._classes, self._times = classes.astype(np.uint32), np.empty(len(classes))
        self._limits = tried, max_depth or len(classes)
        self._scratch = Scratch(
            columns=np.arange(rows.shape[1]),
            keys=np.empty((2, len(classes)), np.int64),
            tallies=np.empty(1 << DIGIT_BITS, np.int32),
            present=np.empty(classes.max() + 1, np.uint32),
            totals=np.zeros(classes.max() + 1),
            below=np.empty(classes.max() + 1),
        )

    def grow(self, chosen: Ints, times: Ints, random: np.random.RandomState) -> RandomTree:
        """A tree of the chosen rows, each of which counts so many times."""
        self._times[chosen] = times
        bag = Bag(self._values, self._ranks, self._classes, self._times, chosen.astype(np.uint32))
        most = 2 * len(chosen)
        nodes = Nodes(
            children=np.empty((most, 2), np.int32),
            tests=np.empty(most, np.int32),
            thresholds=np.empty(most),
            depths=np.empty(most, np.int32),
            spans=np.empty((most, 2), np.int64),
            vote_counts=np.empty(most, np.int32),
            vote_classes=np.empty(len(chosen), np.int32),
            vote_weights=np.empty(len(chosen)),
        )
        seed = int(random.randint(1, MODULUS))
        size = KERNELS.call(grow, self._values.size, bag, nodes, self._scratch, *self._limits, seed)
        votes = nodes.vote_counts[:size].sum()
        return RandomTree(
            nodes.children[:size].copy(),
            nodes.tests[:size].copy(),
            nodes.thresholds[:size].copy(),
            nodes.vote_counts[:size].copy(),
            nodes.vote_classes[:votes].copy(),
            nodes.vote_weights[:votes].copy(),
            int(nodes.depths[size - 1]),
        )


class SparseGrower:
    """The same for a CSR array, whose zeros are never filled in."""

    def __init__(self, rows: Matrix, classes: Ints, tried: int, max_depth: int | None) -> None:
        load_libraries("sklearn.tree")
        self._rows, self._classes = rows, classes
        self._limits = {"max_features": tried, "max_depth": max_depth}

    def grow(self, chosen: Ints, times: Ints, random: np.random.RandomState) -> RandomTree:
        """A tree of the chosen rows, each of which counts so many times.

        scikit-learn's own forest resets the warning filters, which is not safe among threads.
        """
        from sklearn import config_context
        from sklearn.tree import DecisionTreeClassifier

        class_count = int(self._classes.max()) + 1
        most_leaves = max(LEAF_CELLS // class_count, 2 * class_count)
        tree = DecisionTreeClassifier(
            max_leaf_nodes=most_leaves if most_leaves < len(chosen) else None,
            random_state=random,
            **self._limits,
        )
        with config_context(skip_parameter_validation=True):  # it takes as long as a small tree
            tree.fit(self._rows[chosen].tocsc(), self._classes[chosen], times, check_input=False)
        return RandomTree.of(tree)


def exercise() -> None:
    """Call the kernel, so that it is compiled or loaded."""
    both = np.arange(2)
    DenseGrower(np.eye(2), both, 1, None).grow(both, both + 1, np.random.RandomState(0))
