"""The rule learners on offer."""

from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.rules.one_rule import OneRule

OFFERED: tuple[type[Learner], ...] = (OneRule,)
