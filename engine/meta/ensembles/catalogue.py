"""The ensembles on offer."""

from fitbench.engine.learners.base import Learner
from fitbench.engine.meta.ensembles.bagging import Bagging
from fitbench.engine.meta.ensembles.boosting import AdaBoost
from fitbench.engine.meta.ensembles.stacking import Stacking
from fitbench.engine.meta.ensembles.voting import Vote

OFFERED: tuple[type[Learner], ...] = (Bagging, AdaBoost, Vote, Stacking)
