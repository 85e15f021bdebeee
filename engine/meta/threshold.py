"""Answering the positive class from a chosen probability."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.settings import Settings, setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.meta.wrapper import Wrapper, WrapperModel
from fitbench.engine.metrics.predictions import Prediction


@stored("threshold-model")
@dataclass(frozen=True, eq=False)
class ThresholdModel(WrapperModel):
    """Below the threshold, a row gets the likeliest of the other classes."""

    positive: int
    probability: float

    def adjusted(self, answer: Prediction) -> Prediction:
        is_positive = np.arange(answer.shares.shape[1]) == self.positive
        others = np.where(is_positive, -1, answer.shares).argmax(axis=1)
        is_reached = answer.shares[:, self.positive] >= self.probability
        return replace(answer, decisions=np.where(is_reached, self.positive, others))

    def threshold(self, positive: int) -> float:
        return self.probability

    def describe(self) -> Description:
        return self.base.describe().decided_by(self.adjusted)


class Threshold(Settings):
    """The part of a recipe that moves the point from which the positive class is answered."""

    probability: float = setting(
        0.5, "Threshold", "The positive class is answered from this probability.", ge=0, le=1
    )

    @property
    def name(self) -> str:
        """A few words for the run list."""
        return f"threshold {self.probability:g}"

    def around(self, learner: Learner) -> Learner:
        """The learner, deciding at this threshold."""
        return Thresholded(base=learner, settings=self)


class Thresholded(Wrapper):
    """Decides at a threshold on the base learner's probability of the positive class."""

    settings: Threshold

    def fit(self, sample: Sample, context: Context) -> Model:
        base = self.base.fit(sample, context)
        return ThresholdModel(base, context.positive, self.settings.probability)
