"""Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), as one of Auto's members."""

from math import isqrt

import numpy as np

from fitbench.engine.learners.encoded import EncodedLearner, Fitted, Training
from fitbench.engine.learners.forest import ForestModel, RankedColumns
from fitbench.engine.learners.random_trees.growing import LEAF_CELLS, RandomTree

MOST_TRIED = 50  # columns at a split, unless the square root of their number is more


class ExtraTrees(EncodedLearner):
    """Unpruned trees, whose splits are the best of one random cut in each of half the columns."""

    libraries = ("sklearn.tree",)
    trees: int

    def _fit(self, training: Training) -> Fitted:
        from sklearn import config_context
        from sklearn.tree import ExtraTreeClassifier

        columns, class_count = RankedColumns.fit(training), len(training.labels)
        rows = columns.of(training.sample)
        rows = rows.tocsc() if training.encoder.is_sparse else np.asfortranarray(rows)
        width = rows.shape[1]
        most_leaves = max(LEAF_CELLS // class_count, 2 * class_count)
        options = {
            "criterion": "entropy",
            "max_features": max(min(width // 2, MOST_TRIED), isqrt(width)),
            "max_leaf_nodes": most_leaves if most_leaves < len(training) else None,
            "random_state": np.random.RandomState(training.context.seed),
        }
        trees = []
        with config_context(skip_parameter_validation=True):
            for _ in range(self.trees):
                training.context.check_cancelled()
                tree = ExtraTreeClassifier(**options)
                tree.fit(rows, training.classes, training.weights, check_input=False)
                trees.append(RandomTree.of(tree))
        return ForestModel.of(columns, class_count, trees)
