"""A small job that calls every kernel of the tree, so that all are compiled or loaded at once."""

import numpy as np

from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.tree.learner import DecisionTree


def small_sample() -> Sample:
    """Twelve rows, whose class one number gives away."""
    attributes = Attribute("x"), Attribute("class", Kind.NOMINAL, ("low", "high"))
    values = np.asfortranarray([[row, row > 5] for row in range(12)], float)
    return Sample.of(Table("exercise", attributes, values, np.ones(12), 1))


def exercise() -> None:
    """Grow, prune and apply two trees."""
    sample = small_sample()
    for tree in DecisionTree(), DecisionTree(pruning="reduced-error"):
        tree.fit(sample, Context.plain(sample)).predict(sample)
