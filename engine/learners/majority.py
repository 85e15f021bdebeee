"""The baseline that every other learner has to beat."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context, Learner, Tags
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.metrics.predictions import Prediction


@stored("majority-model")
@dataclass(frozen=True, eq=False)
class MajorityModel(Model):
    """Gives every row the same probabilities."""

    labels: tuple[str, ...]
    shares: Floats

    @classmethod
    def of(cls, sample: Sample) -> "MajorityModel":
        """With these rows' class frequencies."""
        return cls(sample.labels, sample.prior)

    def predict(self, sample: Sample) -> Prediction:
        return Prediction.likeliest(np.tile(self.shares, (len(sample), 1)))

    def describe(self) -> Description:
        return Description.in_words(f"Always predicts {self.labels[self.shares.argmax()]}.")


class Majority(Learner):
    """Always answers the training rows' heaviest class, as Weka's ZeroR does."""

    title = "Majority class"
    weka_name = "ZeroR"
    own_tags = Tags(sparse=True)

    kind: Literal["majority"] = "majority"

    def fit(self, sample: Sample, context: Context) -> Model:
        return MajorityModel.of(sample)
