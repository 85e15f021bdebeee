"""Rebalancing the training rows."""

from typing import Literal

from fitbench.engine.learners.base import Fit
from fitbench.engine.settings import Settings


class Sampler(Settings):
    kind: Literal["smote"] = "smote"

    @property
    def name(self) -> str:
        return self.title

    @property
    def fits(self) -> int:
        return 1

    def wrap(self, fit: Fit, named: str | None, seed: int) -> Fit:
        raise NotImplementedError

    def warm_up(self) -> None:
        pass


class Other(Sampler):
    kind: Literal["asmo"] = "asmo"


AnySampler = Sampler | Other
SAMPLERS = {"smote": Sampler}
