"""Cost-sensitive learning: by calibrated probabilities, or by weighting the training rows."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.meta.calibration import (
    INNER_FOLDS,
    LIBRARIES,
    Calibration,
    OutOfFold,
    inner_models,
)
from fitbench.engine.meta.prior_shift import PriorShiftModel
from fitbench.engine.meta.wrapper import Wrapper, WrapperModel
from fitbench.engine.metrics.costs import cheapest
from fitbench.engine.metrics.predictions import Prediction

SCARCE_ROWS = 2 * INNER_FOLDS


@stored("least-cost-model")
@dataclass(frozen=True, eq=False)
class LeastCostModel(WrapperModel):
    """Calibrates the base model's probabilities, and takes the cheapest action under them."""

    calibration: Calibration
    costs: Floats

    @classmethod
    def of(cls, base: Model, unseen: OutOfFold, rows: Sample, context: Context) -> "LeastCostModel":
        """Around the model of these labelled rows, given what its inner folds found."""
        calibration = unseen.calibration
        if is_too_little_to_go_by(calibration.probabilities(unseen.shares), unseen, rows, context):
            return cls(base, calibration.neutral(), context.costs)
        return cls(base.shrunk(unseen.shrinkage), calibration, context.costs)

    def adjusted(self, answer: Prediction) -> Prediction:
        shares = self.calibration.probabilities(answer.shares)
        return Prediction(shares, cheapest(shares, self.costs))

    def describe(self) -> Description:
        description = self.base.describe().decided_by(self.adjusted)
        return description.adding(
            f"The model's probabilities are calibrated on {INNER_FOLDS} inner folds, and each row "
            "gets the answer of least expected cost, which need not be its likeliest class."
        )


class LeastCost(Wrapper):
    """Decides by expected cost."""

    libraries = LIBRARIES

    def fits(self, attributes: int) -> int:
        return (INNER_FOLDS + 1) * self.base.fits(attributes)

    def fit(self, sample: Sample, context: Context) -> Model:
        rows = sample.labelled()
        unseen = OutOfFold.of(inner_models(self.base, rows, context), rows)
        return LeastCostModel.of(self.base.fit(sample, context), unseen, rows, context)


def is_too_little_to_go_by(
    calibrated: Floats, unseen: OutOfFold, rows: Sample, context: Context
) -> bool:
    """With a handful of positive rows, calibration counts only if it saves over one mistake."""
    if np.count_nonzero(rows.classes == context.positive) >= SCARCE_ROWS:
        return False
    costs, weights = context.costs, rows.weights / rows.weights.mean()
    actions = cheapest(calibrated, costs)
    saving = weights @ (costs[rows.classes, unseen.decisions] - costs[rows.classes, actions])
    return bool(saving <= costs.max())


class CostWeighted(Wrapper):
    """Weights each training row by the mean cost of mistaking its class, keeping the total."""

    def fit(self, sample: Sample, context: Context) -> Model:
        regrets = (context.costs[:, :-1] - context.costs.diagonal()[:, None]).clip(min=0)
        stakes = regrets.sum(axis=1) / np.count_nonzero(regrets, axis=1).clip(min=1)
        before = sample.class_weights
        if (stakes @ before) <= 0:  # no mistake costs anything
            return self.base.fit(sample, context)
        scales = stakes * before.sum() / (stakes @ before)
        table = sample.table  # its cells, and so its sorted columns, are shared
        weighted = replace(table, weights=table.weights * np.append(scales, 1)[table.classes])
        base = self.base.fit(Sample(weighted, sample.rows), context)
        remark = "It was trained on rows weighted by the cost of mistaking their class."
        return PriorShiftModel.between(base, before, before * scales, remark)
