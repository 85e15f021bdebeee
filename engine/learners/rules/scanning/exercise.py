"""A small job that calls the scanning kernels, so that all are compiled or loaded at once."""

from fitbench.engine.learners.base import Context
from fitbench.engine.learners.rules.one_rule import OneRule
from fitbench.engine.learners.tree.exercise import small_sample
from fitbench.engine.learners.tree.stump import DecisionStump


def exercise() -> None:
    """Fit each of the two learners."""
    sample = small_sample()
    for learner in OneRule(), DecisionStump():
        learner.fit(sample, Context.plain(sample))
