"""The samplers that need no learner."""

import math
from dataclasses import replace
from typing import Literal

import numpy as np

from fitbench.engine.core.settings import setting
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.meta.sampling.base import Resampling, Sampler, Skew
from fitbench.engine.meta.sampling.space import NeighbourSpace
from fitbench.engine.meta.sampling.synthesis import NEIGHBOURS, Synthetic


def scarcity(skew: Skew) -> tuple[str, ...]:
    """A note, if there are too few rare rows to make much of."""
    count = len(skew.rare)
    if count == 1:
        return ("The rare class has a single training row, so it was duplicated.",)
    note = f"The rare class has only {count} training rows, so the new rows add little."
    return (note,) if count <= NEIGHBOURS else ()


def _whole(rows: float) -> int:
    """Rounded, whatever dividing and multiplying did to the last digits of a half."""
    return round(round(rows, 6))


class ToSizes(Sampler):
    """Adds rare rows and drops common ones at random, until both classes have their `sizes`."""

    def _resample(self, skew: Skew, learner: Learner, context: Context) -> Resampling:
        random, wanted = np.random.default_rng(context.seed), self.sizes(*skew.sizes)
        assert wanted
        growth, kept_share = np.divide(wanted, skew.sizes)
        rare, common = len(skew.rare), len(skew.common)
        # Rows of unequal weight may call for too many or too few; their weights make up the rest.
        count = min(_whole(rare * (growth - 1)), max(common, 4 * rare) - rare)
        kept_count = max(_whole(common * kept_share), min(common, rare + count))
        kept = skew.without(random.permutation(skew.common)[kept_count:])
        done = Resampling(kept)
        if count:
            done = Resampling(kept, self._make(skew, count, random), notes=scarcity(skew))
        if np.ptp(skew.sample.weights) == 0:
            return done
        classes, scales = [skew.target, skew.largest], np.ones(len(skew.sample.labels))
        scales[classes] = wanted / done.sample(skew.sample.table).class_weights[classes]
        return replace(done, scales=scales)

    def _make(self, skew: Skew, count: int, random: np.random.Generator) -> Synthetic:
        return Synthetic.copies(skew.sample.table, skew.rare, count, random)


class Over(ToSizes):
    """Random over-sampling."""

    title = "Over-sampling"
    help = "Repeat rare rows at random until the classes are equal."
    kind: Literal["over"] = "over"

    def sizes(self, rare: float, common: float) -> tuple[float, float]:
        return common, common


class Under(ToSizes):
    """Random under-sampling."""

    title = "Under-sampling"
    help = "Drop common rows at random until the classes are equal."
    kind: Literal["under"] = "under"

    def sizes(self, rare: float, common: float) -> tuple[float, float]:
        return rare, rare


class OverUnder(ToSizes):
    """Both, to the geometric mean of the two sizes."""

    title = "O-D"
    help = "Over-sample the rare class and down-size the common one, so that they meet halfway."
    kind: Literal["od"] = "od"

    def sizes(self, rare: float, common: float) -> tuple[float, float]:
        size = math.sqrt(rare * common)
        return size, size


class Smote(ToSizes):
    """Chawla and others' Synthetic Minority Over-sampling Technique."""

    title = "SMOTE"
    help = "Make new rare rows between neighbouring ones, and drop some common rows."
    kind: Literal["smote"] = "smote"
    balance: bool = setting(False, "To balance", "Make rare rows until the classes are equal.")
    over: float = setting(
        300.0,
        "New rows (%)",
        "As a percentage of the rare rows. It stops at balance.",
        when={"balance": (False,)},
        ge=0,
        le=100_000,
    )
    keep: float = setting(
        50.0,
        "Keep (%)",
        "How much of the commonest class to keep. It stops at balance.",
        when={"balance": (False,)},
        gt=0,
        le=100,
    )
    neighbours: int = setting(
        NEIGHBOURS,
        "Neighbours",
        "A new row heads for one of this many.",
        advanced=True,
        ge=1,
        le=100,
    )

    def sizes(self, rare: float, common: float) -> tuple[float, float]:
        if self.balance:
            return common, common
        raised = min(rare + rare * self.over / 100, common)
        return raised, max(common * self.keep / 100, raised)

    def _make(self, skew: Skew, count: int, random: np.random.Generator) -> Synthetic:
        neighbours = NeighbourSpace.of(skew.sample).nearest(
            skew.rare, np.sort(skew.rare), self.neighbours
        )
        return Synthetic.between(skew.sample, skew.rare, neighbours, count, 1.0, random)


class Reweight(Sampler):
    """Class weights."""

    title = "Re-weighting"
    help = "Keep every row, and give each class the same total weight."
    kind: Literal["reweight"] = "reweight"

    def sizes(self, rare: float, common: float) -> None:
        return None

    def _resample(self, skew: Skew, learner: Learner, context: Context) -> Resampling:
        weights = skew.sample.class_weights
        scales = weights[weights > 0].mean() / np.where(weights > 0, weights, np.inf)
        return Resampling(skew.sample.rows, scales=scales)
