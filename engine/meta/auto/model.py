"""What Auto fits: the chosen members' fold models, and how their answers are blended."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoded import Fitted
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.meta.auto.blending import Temperature
from fitbench.engine.meta.auto.leaderboard import Leaderboard
from fitbench.engine.meta.auto.rescaling import Rescaling
from fitbench.engine.meta.wrapper import WrapperModel


@stored("auto-member")
@dataclass(frozen=True, eq=False)
class FittedMember:
    """One member's model from each inner fold."""

    models: tuple[Model, ...]
    rescaling: Rescaling | None
    temperature: Temperature

    def probabilities(self, sample: Sample, classes: Ints) -> Floats:
        """Of these classes: the mean over the folds."""
        if self.rescaling:
            sample = Sample.of(self.rescaling.apply(sample))
        answers = (model.predict(sample).shares[:, classes] for model in self.models)
        return sum(map(self.temperature.apply, answers), np.zeros(1)) / len(self.models)


@stored("auto-blend")
@dataclass(frozen=True, eq=False)
class Blend(Fitted):
    """A weighted mean of the members' probabilities, at one more temperature."""

    members: tuple[FittedMember, ...]  # those with some weight
    weights: Floats
    temperature: Temperature
    trained_on: Ints  # declared classes
    leaderboard: Leaderboard

    def shares(self, sample: Sample) -> Floats:
        answers = [member.probabilities(sample, self.trained_on) for member in self.members]
        return self.temperature.apply(np.tensordot(self.weights, answers, axes=1))

    def text(self) -> str:
        return self.leaderboard.as_text()


@stored("auto-model")
@dataclass(frozen=True, eq=False)
class AutoModel(WrapperModel):
    """A blend, which its leaderboard describes."""

    leaderboard: Leaderboard

    def describe(self) -> Description:
        return Description((self.leaderboard,))


@stored("auto-fallback")
@dataclass(frozen=True, eq=False)
class FallbackModel(WrapperModel):
    """One plain model, where nothing can be held out to compare the members on."""

    def describe(self) -> Description:
        return self.base.describe().adding(
            "There are too few rows or groups to compare learners, so Auto blended nothing."
        )
