from fitbench.engine.arrays import Floats
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Fit, Model
from fitbench.engine.settings import Settings

PRESETS = ("balanced", "published")


class Hba(Settings):
    preset: str = "balanced"

    @property
    def fits(self) -> int:
        return 6

    def fit(self, fit: Fit, sample: Sample, costs: Floats, positive: int, seed: int) -> Model:
        raise NotImplementedError

    def warm_up(self) -> None:
        pass
