"""Answering the positive class from a chosen probability."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.numbers import trimmed
from fitbench.engine.core.settings import Settings, setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.meta.calibration import INNER_FOLDS, inner_models
from fitbench.engine.meta.wrapper import Wrapper, WrapperModel
from fitbench.engine.metrics.predictions import Prediction
from fitbench.engine.metrics.thresholds import threshold_for_sensitivity


@stored("threshold-model")
@dataclass(frozen=True, eq=False)
class ThresholdModel(WrapperModel):
    """Below the threshold, a row gets the likeliest of the other classes."""

    positive: int
    probability: float
    sensitivity: float | None = None  # the target that the probability was chosen for

    def adjusted(self, answer: Prediction) -> Prediction:
        is_positive = np.arange(answer.shares.shape[1]) == self.positive
        others = np.where(is_positive, -1, answer.shares).argmax(axis=1)
        is_reached = answer.shares[:, self.positive] >= self.probability
        return replace(answer, decisions=np.where(is_reached, self.positive, others))

    def threshold(self, positive: int) -> float:
        return self.probability

    def describe(self) -> Description:
        remark = (
            f"The positive class is answered from a probability of {self.probability:.3g}, "
            "so a row's answer need not be its likeliest class."
        )
        if self.sensitivity is not None:
            remark += (
                f" That meets a sensitivity of {_percent(self.sensitivity)} on {INNER_FOLDS} "
                "inner folds of the training rows."
            )
        if not self.probability:
            remark += " Every row reaches it."
        return self.base.describe().decided_by(self.adjusted).adding(remark)

    def choices(self) -> dict[str, str]:
        if self.sensitivity is None:
            return self.base.choices()
        return self.base.choices() | {"Threshold": f"{self.probability:.3g}"}


def _percent(fraction: float) -> str:
    return f"{trimmed(100 * fraction)}%"


class Threshold(Settings):
    """The part of a recipe that moves the point from which the positive class is answered."""

    probability: float = setting(
        0.5,
        "Probability",
        "The positive class is answered from this probability.",
        when={"sensitivity": (None,)},
        ge=0,
        le=1,
    )
    sensitivity: float | None = setting(
        None,
        "Sensitivity",
        "The fraction of the positive rows to find, such as 0.9. Each fold chooses the threshold "
        "for it from its training rows alone.",
        gt=0,
        le=1,
    )

    @property
    def name(self) -> str:
        """A few words for the run list."""
        if self.sensitivity is None:
            return f"threshold {self.probability:g}"
        return f"target sensitivity {_percent(self.sensitivity)}"

    def around(self, learner: Learner) -> Learner:
        """The learner, deciding at this threshold."""
        return Thresholded(base=learner, settings=self)


class Thresholded(Wrapper):
    """Decides at a threshold on the base learner's probability of the positive class."""

    settings: Threshold

    def fits(self, attributes: int) -> int:
        inner_fits = 0 if self.settings.sensitivity is None else INNER_FOLDS
        return (inner_fits + 1) * self.base.fits(attributes)

    def fit(self, sample: Sample, context: Context) -> Model:
        probability, target = self.settings.probability, self.settings.sensitivity
        if target is not None:
            probability = self._meeting(target, sample.labelled(), context)
        return ThresholdModel(self.base.fit(sample, context), context.positive, probability, target)

    def _meeting(self, target: float, rows: Sample, context: Context) -> float:
        """From the probabilities that positive rows get from models that have not seen them."""
        unseen = np.full(len(rows), np.nan)
        for split, model in inner_models(self.base, rows, context):
            unseen[split.positions] = model.predict(split.held_out).shares[:, context.positive]
        counts = (rows.classes == context.positive) & ~np.isnan(unseen)
        return threshold_for_sensitivity(unseen[counts], rows.weights[counts], target)
