"""The model of PART and RIPPER: rules that are tried in order."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.learners.rules.rule_list import RuleList
from fitbench.engine.metrics.predictions import Prediction


@stored("decision-list")
@dataclass(frozen=True, eq=False)
class DecisionList(Model):
    """The first rule that covers a row answers it. The last rule covers every row."""

    rules: RuleList

    def predict(self, sample: Sample) -> Prediction:
        shares = np.zeros((len(sample), len(self.rules.labels)))
        covered = zip(self.rules.shares, self.rules.coverage(sample), strict=True)
        for own, (positions, parts) in covered:
            shares[positions] += parts[:, None] * own
        return Prediction.likeliest(shares.round(12, out=shares))  # so that a tie is a tie

    def describe(self) -> Description:
        return Description((self.rules,))
