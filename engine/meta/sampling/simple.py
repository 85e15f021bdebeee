"""The samplers that need no learner."""

import math
from typing import Literal

import numpy as np

from fitbench.engine.core.settings import setting
from fitbench.engine.learners.base import Fit
from fitbench.engine.meta.sampling.base import Resampling, Sampler, Skew
from fitbench.engine.meta.sampling.space import Space
from fitbench.engine.meta.sampling.synthesis import NEIGHBOURS, Synthetic


def scarcity(skew: Skew) -> tuple[str, ...]:
    if (count := len(skew.rare)) == 1:
        return ("The rare class has a single training row, so it was duplicated.",)
    note = f"The rare class has only {count} training rows, so the new rows add little."
    return (note,) if count <= NEIGHBOURS else ()


class ToSizes(Sampler):
    """Adds rare rows and drops common ones at random, until both classes have their `sizes`."""

    def _resample(self, skew: Skew, fit: Fit, seed: int) -> Resampling:
        random, sizes = np.random.default_rng(seed), self.sizes(len(skew.rare), len(skew.common))
        assert sizes
        kept = skew.without(random.permutation(skew.common)[sizes[1] :])
        if not (count := sizes[0] - len(skew.rare)):
            return Resampling(kept)
        return Resampling(kept, self._make(skew, count, random), notes=scarcity(skew))

    def _make(self, skew: Skew, count: int, random: np.random.Generator) -> Synthetic:
        return Synthetic.copies(skew.sample.table, skew.rare, count, random)


class Over(ToSizes):
    title = "Over-sampling"
    help = "Repeat rare rows at random until the classes are equal."
    kind: Literal["over"] = "over"

    def sizes(self, rare: int, common: int) -> tuple[int, int]:
        return common, common


class Under(ToSizes):
    title = "Under-sampling"
    help = "Drop common rows at random until the classes are equal."
    kind: Literal["under"] = "under"

    def sizes(self, rare: int, common: int) -> tuple[int, int]:
        return rare, rare


class OverUnder(ToSizes):
    title = "O-D"
    help = "Over-sample the rare class and down-size the common one, so that they meet halfway."
    kind: Literal["od"] = "od"

    def sizes(self, rare: int, common: int) -> tuple[int, int]:
        size = round(math.sqrt(rare * common))
        return size, size


class Smote(ToSizes):
    title = "SMOTE"
    help = "Make new rare rows between neighbouring ones, and drop some common rows."
    kind: Literal["smote"] = "smote"
    balance: bool = setting(False, "To balance", "Make rare rows until the classes are equal.")
    over: float = setting(
        300.0,
        "New rows (%)",
        "As a share of the rare rows. It stops at balance.",
        when={"balance": (False,)},
        ge=0,
        le=100_000,
    )
    keep: float = setting(
        50.0,
        "Keep (%)",
        "The share of the commonest class to keep. It stops at balance.",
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

    def sizes(self, rare: int, common: int) -> tuple[int, int]:
        if self.balance:
            return common, common
        raised = min(rare + round(rare * self.over / 100), common)
        return raised, max(round(common * self.keep / 100), raised)

    def _make(self, skew: Skew, count: int, random: np.random.Generator) -> Synthetic:
        neighbours = Space.of(skew.sample).nearest(skew.rare, np.sort(skew.rare), self.neighbours)
        return Synthetic.between(skew.sample, skew.rare, neighbours, count, 1.0, random)


class Reweight(Sampler):
    title = "Re-weighting"
    help = "Keep every row, and give each class the same total weight."
    kind: Literal["reweight"] = "reweight"

    def sizes(self, rare: int, common: int) -> None:
        return None

    def _resample(self, skew: Skew, fit: Fit, seed: int) -> Resampling:
        weights = skew.sample.class_weights
        scales = weights[weights > 0].mean() / np.where(weights > 0, weights, np.inf)
        return Resampling(skew.sample.rows, scales=scales)
