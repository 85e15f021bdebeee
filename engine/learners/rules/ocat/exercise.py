"""A small job that calls every kernel of this learner, so that all are compiled or loaded."""

from fitbench.engine.learners.base import Context
from fitbench.engine.learners.rules.ocat.learner import OneClauseAtATime
from fitbench.engine.learners.tree.exercise import small_sample


def exercise() -> None:
    """Fit one model."""
    sample = small_sample()
    OneClauseAtATime().fit(sample, Context.plain(sample))
