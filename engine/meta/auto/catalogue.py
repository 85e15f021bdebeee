"""Boosted trees and Auto, as they are on offer."""

from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.boosting import BoostedTrees
from fitbench.engine.meta.auto.learner import Auto

OFFERED: tuple[type[Learner], ...] = (Auto, BoostedTrees)
