from collections.abc import Callable

from fitbench.engine.arrays import Floats
from fitbench.engine.learners.base import Fit, Learner
from fitbench.engine.settings import Settings


class Choosing(Settings):
    """What is chosen inside each training fold. By default, nothing."""

    tune: str = "off"
    select: str = "off"

    @property
    def suffix(self) -> str:
        return ""

    def fits(self, learner: Learner, attributes: int) -> int:
        return 1

    def wrap(
        self, pipeline: Callable[[Learner], Fit], learner: Learner, costs: Floats, seed: int
    ) -> Fit:
        return pipeline(learner)
