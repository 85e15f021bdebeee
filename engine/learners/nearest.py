"""The learners on offer that go by the nearest training rows."""

from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.neighbours import NearestNeighbours
from fitbench.engine.learners.one_class import OneClass

OFFERED: tuple[type[Learner], ...] = (NearestNeighbours, OneClass)
