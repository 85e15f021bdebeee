"""The model that bagging and voting share: the mean of its members' probabilities."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.meta.ensembles.members import Members
from fitbench.engine.metrics.predictions import Prediction


@stored("averaged-model")
@dataclass(frozen=True, eq=False)
class AveragedModel(Model):
    """Answers the mean of its members' probabilities."""

    members: tuple[Model, ...]
    caption: str  # where the members came from
    columns: dict[str, tuple[str, ...]]  # what the table of members says of each

    def predict(self, sample: Sample) -> Prediction:
        total = np.zeros((len(sample), len(sample.labels)))
        for member in self.members:
            total += member.predict(sample).shares
        return Prediction.likeliest((total / len(self.members)).round(12))  # so that a tie is a tie

    def describe(self) -> Description:
        caption = f"{self.caption} The answer is the mean of their probabilities."
        return Description((Members.of(caption, self.members, self.columns),))

    def shrunk(self, strength: float) -> Model:
        members = tuple(member.shrunk(strength) for member in self.members)
        is_same = all(new is old for new, old in zip(members, self.members, strict=True))
        return self if is_same else replace(self, members=members)
