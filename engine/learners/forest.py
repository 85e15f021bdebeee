"""A random forest of scikit-learn's trees.

Its own forest resets the warning filters around each tree, which is not safe among threads.
"""

from dataclasses import dataclass
from math import isqrt
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fitbench.engine.arrays import Floats
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.listing import ranking
from fitbench.engine.learners.wrapper import Fitted, Training, WrappedLearner, normalised
from fitbench.engine.settings import setting

LEAF_CELLS = 200_000  # leaves × classes in one tree, which is what takes the memory


@dataclass(frozen=True)
class Ranks:
    """Trees take single precision, in which one huge value would make all the others equal."""

    distinct: list[Floats]  # for each of the leading, numeric columns

    def of(self, encoded: Floats) -> NDArray[np.float32]:
        ranked = encoded.astype(np.float32)
        for column, values in enumerate(self.distinct):
            ranked[:, column] = np.interp(encoded[:, column], values, np.arange(len(values)))
        return ranked


@dataclass(frozen=True)
class ForestModel(Fitted):
    encoder: Encoder
    ranks: Ranks
    class_count: int
    trees: list[Any]

    def shares(self, sample: Sample) -> Floats:
        rows = self.ranks.of(self.encoder.dense(sample))
        votes = np.zeros((len(sample), self.class_count))
        for tree in self.trees:
            leaves = tree.predict_proba(rows, check_input=False)
            if len(tree.classes_) == self.class_count:
                votes += leaves
            else:
                votes[:, tree.classes_] += leaves
        return normalised(votes)

    def text(self) -> str:
        leaves, depth = np.mean([(tree.get_n_leaves(), tree.get_depth()) for tree in self.trees], 0)
        by_column = np.mean([tree.feature_importances_ for tree in self.trees], axis=0)
        names = [attribute.name for attribute in self.encoder.attributes]
        return (
            f"Trees: {len(self.trees):,}. Mean leaves: {leaves:,.1f}. Mean depth: {depth:.1f}.\n"
            "An attribute's importance is its share of the fall in Gini impurity.\n\n"
        ) + ranking(names, "importance", np.bincount(self.encoder.sources, by_column, len(names)))


class RandomForest(WrappedLearner):
    title = "Random forest"
    libraries = ("sklearn.tree",)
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

    def _fit(self, training: Training) -> Fitted:
        from sklearn import config_context
        from sklearn.tree import DecisionTreeClassifier

        encoder, class_count = training.encoder, len(training.labels)
        encoded = encoder.dense(training.sample)
        ranks = Ranks([np.unique(column) for column in encoded.T[: len(encoder.scale.inputs)]])
        rows = ranks.of(encoded)
        del encoded
        cumulative = np.cumsum(training.weights)
        draws = min(round(cumulative[-1]), self.rows_per_tree)
        most_leaves = max(LEAF_CELLS // class_count, 2 * class_count)
        random = np.random.RandomState(training.seed)
        trees = []
        with config_context(skip_parameter_validation=True):  # it takes as long as a small tree
            for _ in range(self.trees):
                drawn = cumulative.searchsorted(np.sort(random.uniform(0, cumulative[-1], draws)))
                chosen, times = np.unique(drawn, return_counts=True)
                tree = DecisionTreeClassifier(
                    max_depth=self.max_depth,
                    max_features=min(self.tried or isqrt(encoder.width), encoder.width),
                    max_leaf_nodes=most_leaves if most_leaves < len(chosen) else None,
                    random_state=random,
                )
                bag = np.asfortranarray(rows[chosen])
                trees.append(tree.fit(bag, training.classes[chosen], times, check_input=False))
        return ForestModel(encoder, ranks, class_count, trees)
