"""A fitted HBA, whose spheres either decide or are weighed as evidence."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import softmax
from fitbench.engine.core.numbers import counted
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.learners.regions import Regions
from fitbench.engine.meta.calibration import Calibration
from fitbench.engine.meta.cost_sensitive import LeastCostModel
from fitbench.engine.meta.hba.evidence import SphereEvidence
from fitbench.engine.meta.hba.space import SphereSpace
from fitbench.engine.meta.hba.system import SphereSystem
from fitbench.engine.meta.hba.trace import HbaTrace
from fitbench.engine.metrics.costs import cheapest
from fitbench.engine.metrics.predictions import UNCLASSIFIED, Prediction

# Keys of `Prediction.extras`.
PLAIN, COST_AWARE = "hba_plain", "hba_cost_aware"  # what the base learner alone would have done
REASON = "hba_reason"  # a `Reason`, if spheres decide
CONTRIBUTIONS = "hba_contributions"  # rows × base, pull and hold × classes, if they are evidence


@dataclass(frozen=True, eq=False)
class HbaModel(Model):
    """What the two presets' models have in common."""

    base: Model  # from all training rows
    cost_aware: LeastCostModel  # the same, deciding by cost
    source: Model  # whose answers made the patterns
    trace: HbaTrace
    regions: Regions | None  # of `source`
    sphere_count: int

    def choices(self) -> dict[str, str]:
        own = {**self.trace.thresholds.spelled(), "Spheres": str(self.sphere_count)}
        return {**self.source.choices(), **own}

    def _described(self, remark: str) -> Description:
        """The remark has a place, `{spheres}`, for their number and thresholds."""
        thresholds = self.trace.thresholds.spelled()
        values = ", ".join(f"{symbol} = {value}" for symbol, value in thresholds.items())
        remark = remark.format(spheres=f"{counted(self.sphere_count, 'sphere')} ({values})")
        details = (self.trace, self.regions) if self.regions else (self.trace,)
        return self.source.describe().adding(remark, *details)


@stored("hba-published-model")
@dataclass(frozen=True, eq=False)
class PublishedModel(HbaModel):
    """Spheres decide the rows that they hold, and the others get no answer."""

    space: SphereSpace
    system: SphereSystem

    def predict(self, sample: Sample) -> Prediction:
        plain, by_cost = self.base.predict(sample), self.cost_aware.predict(sample)
        found, reasons = self.system.decide(self.space.points(sample))
        covered, spheres = found >= 0, self.system.spheres
        shares, decisions = by_cost.shares, np.full(len(sample), UNCLASSIFIED)
        decisions[covered] = spheres.labels[found[covered]]
        shares[covered] = spheres.probabilities(shares.shape[1])[found[covered]]
        extras = {REASON: reasons, PLAIN: plain.decisions, COST_AWARE: by_cost.decisions}
        return Prediction(shares, decisions, {**plain.extras, **extras})

    def describe(self) -> Description:
        return self._described(
            "HBA covers this model, which was trained on 90% of the rows, with {spheres}.\n"
            "They alone decide: a row outside them gets no answer."
        )


@stored("hba-balanced-model")
@dataclass(frozen=True, eq=False)
class BalancedModel(HbaModel):
    """One calibration weighs the base model's probabilities and the spheres' evidence."""

    smoothed: Model  # `base`, with the probabilities that were calibrated
    evidence: tuple[SphereEvidence, ...]  # each inner fold's, and that of all rows
    calibration: Calibration

    def predict(self, sample: Sample) -> Prediction:
        plain = self.base.predict(sample)
        smoothed = plain if self.smoothed is self.base else self.smoothed.predict(sample)
        signals = np.zeros((2, *smoothed.shares.shape))
        for spheres in self.evidence:
            signals += spheres.signals(sample) / len(self.evidence)
        contributions = self.calibration.contributions(smoothed.shares, signals)
        shares = softmax(contributions.sum(axis=1))
        extras = {
            CONTRIBUTIONS: contributions,
            PLAIN: plain.decisions,
            COST_AWARE: self.cost_aware.predict(sample).decisions,
        }
        decisions = cheapest(shares, self.trace.problem.costs)
        return Prediction(shares, decisions, {**plain.extras, **extras})

    def describe(self) -> Description:
        return self._described(
            "HBA covers this model with {spheres}.\nThey are evidence: they adjust the model's "
            "calibrated probabilities, and each row gets the answer of least expected cost."
        )
