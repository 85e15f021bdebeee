"""A random forest of scikit-learn's trees.

Its own forest resets the warning filters around each tree, which is not safe among threads.
"""

from dataclasses import dataclass
from math import isqrt
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fitbench.engine.core.arrays import Floats, label_codes
from fitbench.engine.core.settings import setting
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoded import Fitted, Training, WrappedLearner, normalised
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.listing import ranking

LEAF_CELLS = 200_000  # leaves × classes in one tree, which is what takes the memory


@dataclass(frozen=True)
class Columns:
    """What the trees see: the dense encoding, and the label's number where there are too many.

    Numbers become ranks: in the trees' single precision, one huge value would level the others.
    """

    encoder: Encoder
    distinct: list[Floats]  # z-scores, for each numeric attribute

    @classmethod
    def fit(cls, training: Training) -> "Columns":
        scores = training.encoder.scale.z_scores(training.sample)
        return cls(training.encoder, [np.unique(np.nan_to_num(column)) for column in scores.T])

    @property
    def sources(self) -> list[int]:
        return [*self.encoder.sources, *(levels.input for levels in self.encoder.crowded)]

    def of(self, sample: Sample) -> NDArray[np.float32]:
        encoded = self.encoder.dense(sample)
        for at, values in enumerate(self.distinct):
            encoded[:, at] = np.interp(encoded[:, at], values, np.arange(len(values)))
        numbered = label_codes(sample.values[:, self.sources[self.encoder.width :]])
        return np.hstack([encoded, numbered], dtype=np.float32)


@dataclass(frozen=True)
class ForestModel(Fitted):
    columns: Columns
    class_count: int
    trees: list[Any]

    def shares(self, sample: Sample) -> Floats:
        rows = self.columns.of(sample)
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
        names = [attribute.name for attribute in self.columns.encoder.attributes]
        return (
            f"Trees: {len(self.trees):,}. Mean leaves: {leaves:,.1f}. Mean depth: {depth:.1f}.\n"
            "An attribute's importance is its share of the fall in Gini impurity.\n\n"
        ) + ranking(names, "importance", np.bincount(self.columns.sources, by_column, len(names)))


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

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"max_depth": (1, 2, 3, 5, 8, 12, 20, 40)}

    def _fit(self, training: Training) -> Fitted:
        from sklearn import config_context
        from sklearn.tree import DecisionTreeClassifier

        columns, class_count = Columns.fit(training), len(training.labels)
        rows = columns.of(training.sample)
        width = rows.shape[1]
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
                    max_features=min(self.tried or isqrt(width), width),
                    max_leaf_nodes=most_leaves if most_leaves < len(chosen) else None,
                    random_state=random,
                )
                bag = np.asfortranarray(rows[chosen])
                trees.append(tree.fit(bag, training.classes[chosen], times, check_input=False))
        return ForestModel(columns, class_count, trees)
