"""The random forest."""

from dataclasses import dataclass
from math import isqrt
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from fitbench.engine.core.arrays import Floats, Ints, label_codes, normalised, row_blocks
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import Matrix
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Tags
from fitbench.engine.learners.encoded import EncodedLearner, Fitted, Training
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.random_trees.growing import DenseGrower, RandomTree, SparseGrower
from fitbench.engine.learners.random_trees.kernels import KERNELS

STEPS_AT_ONCE = 4  # down the trees, between looks at which rows have arrived


@stored("forest-columns")
@dataclass(frozen=True)
class RankedColumns:
    """What the trees see: the dense encoding, and the label's number where there are too many.

    Numbers become ranks: in the trees' single precision, one huge value would level the others.
    """

    encoder: Encoder
    distinct: tuple[Floats, ...]  # z-scores, for each numeric attribute

    @classmethod
    def fit(cls, training: Training) -> "RankedColumns":
        """A sparse table's numbers are left as they are, so that its zeros stay."""
        if training.encoder.is_sparse:
            return cls(training.encoder, ())
        scores = training.encoder.scale.z_scores(training.sample)
        return cls(training.encoder, tuple(np.unique(np.nan_to_num(each)) for each in scores.T))

    @property
    def sources(self) -> list[int]:
        """For each column, its attribute's position among the inputs."""
        if self.encoder.is_sparse:
            return list(self.encoder.sources)
        return [*self.encoder.sources, *(levels.input for levels in self.encoder.crowded)]

    def of(self, sample: Sample) -> Matrix:
        """The rows, in single precision."""
        if self.encoder.is_sparse:
            return self.encoder.complete(sample)[:, : self.encoder.width].astype(np.float32)
        encoded = self.encoder.dense(sample)
        for at, values in enumerate(self.distinct):
            encoded[:, at] = np.interp(encoded[:, at], values, np.arange(len(values)))
        return np.ascontiguousarray(np.hstack([encoded, self._numbered(sample)], dtype=np.float32))

    def _numbered(self, sample: Sample) -> Ints:
        """The attributes with too many labels for a column each, as the labels' numbers."""
        return label_codes(sample.values[:, self.sources[self.encoder.width :]])


@stored("forest")
@dataclass(frozen=True, eq=False)
class ForestModel(Fitted):
    """Binary trees, whose nodes are numbered through the whole forest."""

    columns: RankedColumns
    roots: NDArray[np.int32]
    children: NDArray[np.int32]  # nodes × (low, high); a leaf is its own child
    tests: NDArray[np.int32]
    thresholds: NDArray[np.float32]
    votes: Matrix  # sparse, nodes × classes: each leaf's class frequencies
    mean_depth: float

    @classmethod
    def of(cls, columns: RankedColumns, class_count: int, trees: list[RandomTree]) -> "ForestModel":
        """These trees, joined."""
        from scipy import sparse

        roots = np.cumsum([0, *(len(tree.tests) for tree in trees)], dtype=np.int32)
        vote_counts = np.concatenate([tree.vote_counts for tree in trees])
        votes = (
            np.concatenate([tree.vote_weights for tree in trees]),
            np.concatenate([tree.vote_classes for tree in trees]),
            np.append(0, vote_counts).cumsum(dtype=np.int32),
        )
        return cls(
            columns,
            roots[:-1],
            np.concatenate([roots[at] + tree.children for at, tree in enumerate(trees)]),
            np.concatenate([tree.tests for tree in trees]),
            np.concatenate([_rounded_down(tree.thresholds) for tree in trees]),
            sparse.csr_array(votes, (roots[-1], class_count)).sorted_indices(),
            float(np.mean([tree.depth for tree in trees])),
        )

    def validate(self) -> None:
        """Raise ValueError unless every path ends at a leaf: scipy trusts the leaves' numbers."""
        own = np.arange(len(self.tests))[:, None]
        is_leaf = (self.children == own).all(axis=1, keepdims=True)
        is_sound = (
            self.children.shape == (len(own), 2)
            and (is_leaf | ((self.children > own) & (self.children < len(own)))).all()
            and ((self.roots >= 0) & (self.roots < len(own))).all()
        )
        if not is_sound:
            raise ValueError("the nodes make no forest")

    def shares(self, sample: Sample) -> Floats:
        from scipy import sparse

        rows, votes = self.columns.of(sample), []
        rows = rows.toarray() if self.columns.encoder.is_sparse else rows
        for block in row_blocks(len(rows), 20 * len(self.roots)):
            leaves = self._leaves(rows[block])
            starts = np.arange(0, len(leaves) + 1, len(self.roots))
            shape = len(starts) - 1, len(self.tests)
            reached = sparse.csr_array((np.ones(len(leaves)), leaves, starts), shape)
            votes.append((reached @ self.votes).toarray())
        return normalised(np.vstack(votes))

    def _leaves(self, rows: NDArray[np.float32]) -> NDArray[np.int32]:
        """Each row's leaf in each tree, row by row. All of them step down together."""
        leaves = np.tile(self.roots, len(rows))
        moving, nodes = np.arange(len(leaves)), leaves
        offsets = np.repeat(np.arange(len(rows)) * rows.shape[1], len(self.roots))
        while len(moving):
            for _ in range(STEPS_AT_ONCE):
                values = rows.take(offsets + self.tests.take(nodes))
                nodes = self.children.take(2 * nodes + (values > self.thresholds.take(nodes)))
            leaves[moving] = nodes
            goes_on = np.flatnonzero(self.children.take(2 * nodes) != nodes)
            moving, nodes, offsets = moving[goes_on], nodes[goes_on], offsets[goes_on]
        return leaves

    def text(self) -> str:
        trees = len(self.roots)
        leaves = (len(self.tests) / trees + 1) / 2
        return f"Trees: {trees:,}. Mean leaves: {leaves:,.1f}. Mean depth: {self.mean_depth:.1f}."


def _rounded_down(thresholds: Floats) -> NDArray[np.float32]:
    """In single precision, so that the same single-precision values lie above each."""
    single = thresholds.astype(np.float32)
    return np.where(single > thresholds, np.nextafter(single, np.float32(-np.inf)), single)


class RandomForest(EncodedLearner):
    """Breiman's random forest: bagged, unpruned trees that try a few columns at each split."""

    title = "Random forest"
    weka_name = "RandomForest"
    own_tags = Tags(sparse=True)
    libraries = ("scipy.sparse",)
    kind: Literal["forest"] = "forest"
    trees: int = setting(
        100, "Trees", "More trees give steadier results, and take longer.", ge=1, le=10_000
    )
    max_depth: int | None = setting(
        None,
        "Greatest depth",
        "The most tests between a tree's root and a leaf.",
        unset="no limit",
        ge=1,
        le=10_000,
    )
    tried: int | None = setting(
        None,
        "Columns per split",
        "How many randomly drawn columns compete for each split.",
        unset="square root",
        advanced=True,
        ge=1,
        le=1_000_000,
    )
    rows_per_tree: int = setting(
        20_000,
        "Most rows per tree",
        "On a larger table, each tree learns from its own sample of this size.",
        advanced=True,
        ge=10,
        le=1_000_000_000,
    )

    @property
    def name(self) -> str:
        return "Forest"

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"max_depth": (1, 2, 3, 5, 8, 12, 20, 40)}

    def warm_up(self) -> None:
        super().warm_up()
        KERNELS.warm_up()

    def _fit(self, training: Training) -> Fitted:
        columns = RankedColumns.fit(training)
        rows = columns.of(training.sample)
        tried = min(self.tried or isqrt(rows.shape[1]), rows.shape[1])
        kind = SparseGrower if training.encoder.is_sparse else DenseGrower
        grower = kind(rows, training.classes, tried, self.max_depth)
        cumulative = np.cumsum(training.weights)
        draws = min(round(cumulative[-1]), self.rows_per_tree)
        random = np.random.RandomState(training.context.seed)
        trees = []
        for _ in range(self.trees):
            training.context.check_cancelled()
            drawn = cumulative.searchsorted(np.sort(random.uniform(0, cumulative[-1], draws)))
            chosen, times = np.unique(drawn, return_counts=True)
            trees.append(grower.grow(chosen, times, random))
        return ForestModel.of(columns, len(training.labels), trees)
