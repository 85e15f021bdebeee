"""Choosing a learner's complexity from the training rows alone."""

from collections.abc import Callable
from dataclasses import dataclass

from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Description, Fit, Learner, Model, Prediction
from fitbench.engine.learners.search_space import Axis
from fitbench.engine.meta.validation import Validation


@dataclass(frozen=True)
class Tuning:
    axis: Axis
    costs: tuple[float, ...]  # on the validation rows, for each of the axis's values

    @property
    def value(self) -> float:
        """The best; the simplest on a tie."""
        return self.axis.values[self.costs.index(min(self.costs))]


@dataclass(frozen=True)
class TunedModel(Model):
    base: Model
    tuning: Tuning

    @classmethod
    def fit(
        cls,
        pipeline: Callable[[Learner], Fit],
        learner: Learner,
        axis: Axis,
        validation: Validation,
        sample: Sample,
    ) -> "TunedModel":
        fits = {value: pipeline(learner.at(axis.key, value)) for value in axis.values}
        losses = validation.losses(list(fits.values()), sample)
        tuning = Tuning(axis, tuple(loss.cost for loss in losses))
        return cls(fits[tuning.value](sample), tuning)

    def predict(self, sample: Sample) -> Prediction:
        return self.base.predict(sample)

    def choices(self) -> dict[str, str]:
        return {self.tuning.axis.title: f"{self.tuning.value:g}", **self.base.choices()}

    def describe(self) -> Description:
        return self.base.describe().adding(
            f"{self.tuning.axis.title} was set to {self.tuning.value:g}, the best of "
            f"{len(self.tuning.costs)} values on inner splits of the training rows. "
            "The model was then fitted on all of them.",
            self.tuning,
        )
