"""The single trees on offer."""

from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.tree.learner import DecisionTree

OFFERED: tuple[type[Learner], ...] = (DecisionTree,)
