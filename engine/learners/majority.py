"""The baseline that every other learner has to beat."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Description, Learner, Model, Prediction


def prior(sample: Sample) -> Floats:
    """The class frequencies, with one added to each class."""
    counts = sample.class_weights + 1
    return counts / counts.sum()


@dataclass(frozen=True)
class MajorityModel(Model):
    labels: tuple[str, ...]
    shares: Floats

    def predict(self, sample: Sample) -> Prediction:
        return Prediction.by_share(np.tile(self.shares, (len(sample), 1)))

    def describe(self) -> Description:
        return Description(f"Always predicts {self.labels[self.shares.argmax()]}.")


class Majority(Learner):
    title = "Majority class"
    kind: Literal["majority"] = "majority"

    def fit(self, sample: Sample, seed: int) -> Model:
        return MajorityModel(sample.labels, prior(sample))
