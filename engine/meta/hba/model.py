"""A fitted HBA: spheres first, then the fallback."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.numbers import counted
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.learners.regions import Regions
from fitbench.engine.meta.hba.space import Space
from fitbench.engine.meta.hba.system import Atlas, System
from fitbench.engine.metrics.predictions import UNCLASSIFIED, Prediction

REASON, PLAIN, COST_AWARE = "hba_reason", "hba_plain", "hba_cost_aware"
"""Keys of `Prediction.extras`: a `Reason`, and what the base learner alone would have done."""


@stored("hba-model")
@dataclass(frozen=True, eq=False)
class HbaModel(Model):
    """Spheres decide the rows that they hold."""

    base: Model  # from all training rows
    cost_aware: Model  # the same, deciding by cost
    source: Model  # whose answers made the patterns
    space: Space
    system: System
    atlas: Atlas
    regions: Regions | None

    def predict(self, sample: Sample) -> Prediction:
        rules, plain = self.atlas.rules, self.base.predict(sample)
        by_cost = self.cost_aware.predict(sample)
        shares, cost_aware = by_cost.shares, by_cost.decisions
        found, reasons = self.system.decide(self.space.points(sample))
        covered, spheres = found >= 0, self.system.spheres
        decisions = np.full(len(sample), UNCLASSIFIED) if rules.published else cost_aware.copy()
        decisions[covered] = spheres.labels[found[covered]]
        votes = spheres.votes(len(rules.costs))
        shares[covered] = (votes / votes.sum(axis=1, keepdims=True))[found[covered]]
        extras = {REASON: reasons, PLAIN: plain.decisions, COST_AWARE: cost_aware}
        return Prediction(shares, decisions, {**plain.extras, **extras})

    def choices(self) -> dict[str, str]:
        own = {**self.atlas.thresholds.spelled(), "Spheres": str(len(self.system.spheres))}
        return {**self.source.choices(), **own}

    def describe(self) -> Description:
        atlas = self.atlas
        values = ", ".join(f"{key} = {value}" for key, value in atlas.thresholds.spelled().items())
        spheres = counted(len(self.system.spheres), "sphere")
        remark = (
            f"HBA covers this model, which was trained on 90% of the rows, with {spheres} "
            f"({values}).\nThey alone decide: a row outside them is left unclassified."
            if atlas.rules.published
            else f"HBA covers this model with {spheres} ({values}).\nThey decide first; any other "
            "row gets the cheapest action under the model's calibrated probabilities."
        )
        return self.source.describe().adding(remark, atlas, *filter(None, [self.regions]))
