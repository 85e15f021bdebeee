"""Boosted trees and Auto, as they are on offer."""

from fitbench.engine.learners.base import Learner

OFFERED: tuple[type[Learner], ...] = ()
