"""Correcting the probabilities of a model that was trained on other class frequencies."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats, normalised
from fitbench.engine.core.stored import stored
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.meta.wrapper import WrapperModel
from fitbench.engine.metrics.predictions import Prediction


@stored("prior-shift-model")
@dataclass(frozen=True, eq=False)
class PriorShiftModel(WrapperModel):
    """Bayes' rule brings the probabilities back to the real frequencies. The decisions stay."""

    ratios: Floats  # by class: its real weight over its weight in training
    remark: str

    @classmethod
    def between(cls, base: Model, real: Floats, trained: Floats, remark: str) -> "PriorShiftModel":
        """From each class's weight among the real rows, and among those that `base` saw."""
        ratios = np.divide(real, trained, out=np.ones(len(real)), where=trained > 0)
        return cls(base, ratios, remark)

    def adjusted(self, answer: Prediction) -> Prediction:
        return replace(answer, shares=normalised(answer.shares * self.ratios))

    def threshold(self, positive: int) -> float | None:
        inner = self.base.threshold(positive)
        if inner is None:
            return None
        own = inner * self.ratios[positive]
        return float(own / (own + (1 - inner) * self.ratios[1 - positive]))

    def describe(self) -> Description:
        description = self.base.describe().decided_by(self.adjusted)
        return description.adding(
            f"{self.remark} Its probabilities are corrected to the real class frequencies, "
            "which leaves its decisions as they are."
        )
