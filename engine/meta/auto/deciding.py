"""Deciding by cost around Auto, whose probabilities are calibrated already."""

import numpy as np

from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.model import Model
from fitbench.engine.meta.calibration import Calibration
from fitbench.engine.meta.cost_sensitive import LeastCostModel
from fitbench.engine.meta.wrapper import Wrapper


class LeastCostAsCalibrated(Wrapper):
    """Takes the base model's probabilities as they are: one fit, where `LeastCost` makes six."""

    def fit(self, sample: Sample, context: Context) -> Model:
        priors = sample.class_weights / sample.class_weights.sum()
        neutral = Calibration(priors, np.ones(len(priors)), np.zeros(len(priors))).neutral()
        return LeastCostModel(self.base.fit(sample, context), neutral, context.costs)
