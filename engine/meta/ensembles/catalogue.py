"""The ensembles on offer."""

from fitbench.engine.learners.base import Learner

OFFERED: tuple[type[Learner], ...] = ()
