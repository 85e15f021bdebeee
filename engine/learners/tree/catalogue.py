"""The single trees on offer."""

from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.learners.tree.stump import DecisionStump

OFFERED: tuple[type[Learner], ...] = (DecisionTree, DecisionStump)
