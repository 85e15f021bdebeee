"""A fitted HBA: spheres first, then the fallback."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.numbers import counted
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import UNCLASSIFIED, Description, Model, Prediction
from fitbench.engine.learners.regions import Regions
from fitbench.engine.meta.cost_sensitive import Calibration, cheapest
from fitbench.engine.meta.hba.system import Builder, System

REASON, PLAIN, COST_AWARE = "hba_reason", "hba_plain", "hba_cost_aware"
"""Keys of `Prediction.extras`: a `Reason`, and what the base learner alone would have done."""


@dataclass(frozen=True)
class HbaModel(Model):
    base: Model  # from all training rows
    calibration: Calibration
    source: Model  # whose answers made the patterns
    builder: Builder
    system: System

    def predict(self, sample: Sample) -> Prediction:
        rules, plain = self.builder.atlas.rules, self.base.predict(sample)
        shares = self.calibration.probabilities(plain.shares)
        cost_aware = cheapest(shares, rules.costs)
        found, reasons = self.system.decide(self.builder.space.points(sample))
        covered, spheres = found >= 0, self.system.spheres
        decisions = np.full(len(sample), UNCLASSIFIED) if rules.published else cost_aware.copy()
        decisions[covered] = spheres.labels[found[covered]]
        votes = spheres.votes(len(rules.costs))
        shares[covered] = (votes / votes.sum(axis=1, keepdims=True))[found[covered]]
        extras = {REASON: reasons, PLAIN: plain.decisions, COST_AWARE: cost_aware}
        return Prediction(shares, decisions, {**plain.extras, **extras})

    def choices(self) -> dict[str, str]:
        own = {**self.builder.atlas.thresholds.spelled(), "Spheres": str(len(self.system.spheres))}
        return {**self.source.choices(), **own}

    def describe(self) -> Description:
        atlas = self.builder.atlas
        values = ", ".join(f"{key} = {value}" for key, value in atlas.thresholds.spelled().items())
        spheres = counted(len(self.system.spheres), "sphere")
        remark = (
            f"HBA covers this model, which was trained on 90% of the rows, with {spheres} "
            f"({values}).\nThey alone decide: a row outside them is left unclassified."
            if atlas.rules.published
            else f"HBA covers this model with {spheres} ({values}).\nThey decide first; any other "
            "row gets the cheapest action under the model's calibrated shares."
        )
        regions = Regions.of(self.source, Sample(self.builder.table, atlas.covering.rows))
        return self.source.describe().adding(remark, atlas, *filter(None, [regions]))
