"""What the learners and models around a single other one share."""

from dataclasses import dataclass, replace

from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import AnyLearner, Learner, Tags
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.metrics.predictions import Prediction


class Wrapper(Learner):
    """A learner that adds one step around another. A recipe builds these from its flat settings."""

    own_tags = Tags(sparse=True)

    base: AnyLearner


@dataclass(frozen=True, eq=False)
class WrapperModel(Model):
    """A model around another. By default it changes nothing."""

    base: Model

    def adjusted(self, answer: Prediction) -> Prediction:
        """This model's answers, from the base model's."""
        return answer

    def predict(self, sample: Sample) -> Prediction:
        return self.adjusted(self.base.predict(sample))

    def describe(self) -> Description:
        return self.base.describe()

    def choices(self) -> dict[str, str]:
        return self.base.choices()

    def threshold(self, positive: int) -> float | None:
        return self.base.threshold(positive)

    def shrunk(self, strength: float) -> Model:
        base = self.base.shrunk(strength)
        return self if base is self.base else replace(self, base=base)
