"""The rule learners on offer."""

from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.rules.ocat.learner import OneClauseAtATime
from fitbench.engine.learners.rules.one_rule import OneRule
from fitbench.engine.learners.rules.part.learner import Part
from fitbench.engine.learners.rules.ripper.learner import Ripper

OFFERED: tuple[type[Learner], ...] = (OneRule, Part, Ripper, OneClauseAtATime)
