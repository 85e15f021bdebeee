"""Tuning: choosing one of a learner's settings from the training rows alone."""

from dataclasses import dataclass

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context, Learners
from fitbench.engine.learners.model import Description, Detail, Model, Terms
from fitbench.engine.learners.search_space import Axis
from fitbench.engine.meta.validation import INNER_FOLDS, losses, validation_splits
from fitbench.engine.meta.wrapper import Wrapper, WrapperModel


@stored("tuning")
@dataclass(frozen=True)
class Tuning(Detail):
    """The values that were tried, and how each did."""

    axis: Axis
    costs: tuple[float, ...]  # on the validation rows, for each of the axis's values

    @property
    def best(self) -> int:
        """The place of the best value; of the simplest, on a tie."""
        return self.costs.index(min(self.costs))

    @property
    def value(self) -> float:
        """The value that was chosen."""
        return self.axis.values[self.best]

    def blocks(self, terms: Terms) -> list[Block]:
        rows = [
            [f"{value:g}", fixed(cost, 2), "chosen" if value == self.value else ""]
            for value, cost in zip(self.axis.values, self.costs, strict=True)
        ]
        header = [self.axis.title, f"Inner {terms.loss}", "Verdict"]
        return [Grid("Tuning (full training set)", header, rows)]


@stored("tuned-model")
@dataclass(frozen=True, eq=False)
class TunedModel(WrapperModel):
    """The model from all the training rows, with the value that did best."""

    tuning: Tuning

    def choices(self) -> dict[str, str]:
        return {self.tuning.axis.title: f"{self.tuning.value:g}", **self.base.choices()}

    def describe(self) -> Description:
        return self.base.describe().adding(
            f"{self.tuning.axis.title} was set to {self.tuning.value:g}, the best of "
            f"{len(self.tuning.costs)} values on inner splits of the training rows. "
            "The model was then fitted on all of them.",
            self.tuning,
        )


class Tuned(Wrapper):
    """Fits the candidate that does best on inner splits; or `base`, if rows are too few for any."""

    axis: Axis
    candidates: Learners  # `base` at each of the axis's values
    is_holdout: bool

    def fits(self, attributes: int) -> int:
        trials = sum(candidate.fits(attributes) for candidate in self.candidates)
        return trials * (1 if self.is_holdout else INNER_FOLDS) + self.base.fits(attributes)

    def fit(self, sample: Sample, context: Context) -> Model:
        splits = validation_splits(sample, self.is_holdout, context.seed)
        if not splits:
            return self.base.fit(sample, context)
        found = losses(self.candidates, splits, context)
        tuning = Tuning(self.axis, tuple(loss.cost for loss in found))
        return TunedModel(self.candidates[tuning.best].fit(sample, context), tuning)
