"""Tuning: choosing some of a learner's settings from the training rows alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.model import Description, Detail, Model, Terms
from fitbench.engine.learners.search_space import Axis
from fitbench.engine.meta.validation import INNER_FOLDS, losses, validation_splits
from fitbench.engine.meta.wrapper import Wrapper, WrapperModel
from fitbench.engine.metrics.measures import (
    ACCURACY,
    MEASURES_BY_ID,
    TOTAL_COST,
    Measure,
    MeasureId,
    measure_without_costs,
)

ROUNDS = 2  # through all the settings, when there are several


@stored("tuning")
@dataclass(frozen=True)
class Tuning(Detail):
    """The values of one setting that were tried, and how each did."""

    axis: Axis
    costs: tuple[float, ...]  # for each of the axis's values: `Measure.loss` on the validation rows
    measure_id: str = ""  # "" in projects of version 1, which went by the error or the total cost

    @property
    def best(self) -> int:
        """The place of the best value; of the simplest, on a tie."""
        return self.costs.index(min(self.costs))

    @property
    def value(self) -> float:
        """The value that was chosen."""
        return self.axis.values[self.best]

    def blocks(self, terms: Terms) -> list[Block]:
        measure = MEASURES_BY_ID.get(self.measure_id)
        if measure is None or measure in (ACCURACY, TOTAL_COST):
            names = {"accuracy": "error (%)", "total_cost": "total cost (TC)"}
            heading = f"Inner {names.get(self.measure_id, terms.loss)}"
            figures = [fixed(cost, 2) for cost in self.costs]
        else:
            heading = f"{measure.title}, inner"
            figures = [fixed(measure.loss(cost), measure.places) for cost in self.costs]
        rows = [
            [f"{value:g}", figure, "chosen" if value == self.value else ""]
            for value, figure in zip(self.axis.values, figures, strict=True)
        ]
        return [Grid("Tuning (full training set)", [self.axis.title, heading, "Verdict"], rows)]


@stored("tuned-model")
@dataclass(frozen=True, eq=False)
class TunedModel(WrapperModel):
    """The model from all the training rows, with the values that did best."""

    tunings: tuple[Tuning, ...]  # the last sweep along each setting

    def choices(self) -> dict[str, str]:
        own = {tuning.axis.title: f"{tuning.value:g}" for tuning in self.tunings}
        return own | self.base.choices()

    def describe(self) -> Description:
        chosen = (
            f"{tuning.axis.title} was set to {tuning.value:g}, the best of "
            f"{len(tuning.costs)} values on inner splits of the training rows."
            for tuning in self.tunings
        )
        remark = " ".join([*chosen, "The model was then fitted on all of them."])
        return self.base.describe().adding(remark, *self.tunings)


class Tuned(Wrapper):
    """Coordinate search on inner splits: each setting in turn takes its best value.

    If the rows are too few to split, `base` is fitted as it is.
    """

    axes: tuple[Axis, ...]
    prefix: str  # the path from `base` to the learner whose settings these are, such as "base."
    is_holdout: bool
    measure: MeasureId | None  # None is the automatic one, for the training rows

    @property
    def _rounds(self) -> int:
        return ROUNDS if len(self.axes) > 1 else 1

    def fits(self, attributes: int) -> int:
        tried = (self._at({axis.key: value}) for axis in self.axes for value in axis.values)
        trials = self._rounds * sum(candidate.fits(attributes) for candidate in tried)
        return trials * (1 if self.is_holdout else INNER_FOLDS) + self.base.fits(attributes)

    def fit(self, sample: Sample, context: Context) -> Model:
        splits = validation_splits(sample, self.is_holdout, context.seed)
        if not splits:
            return self.base.fit(sample, context)
        measure = measure_without_costs(sample.class_weights)
        if self.measure:
            measure = MEASURES_BY_ID[self.measure]
        tunings = self._search(splits, measure, context)
        best = self._at({tuning.axis.key: tuning.value for tuning in tunings})
        return TunedModel(best.fit(sample, context), tunings)

    def _at(self, values: Mapping[str, float]) -> Learner:
        return self.base.with_paths({self.prefix + key: value for key, value in values.items()})

    def _search(
        self, splits: Sequence[Split], measure: Measure, context: Context
    ) -> tuple[Tuning, ...]:
        known: dict[str, float] = {}  # each candidate's loss, by its settings
        latest: dict[str, Tuning] = {}
        for axis in self.axes * self._rounds:
            chosen = {key: tuning.value for key, tuning in latest.items()}
            candidates = [self._at(chosen | {axis.key: value}) for value in axis.values]
            new = {repr(each): each for each in candidates if repr(each) not in known}
            found = losses(list(new.values()), splits, context, measure)
            known.update(zip(new, (loss.cost for loss in found), strict=True))
            costs = tuple(known[repr(each)] for each in candidates)
            latest[axis.key] = Tuning(axis, costs, measure.id)
        return tuple(latest.values())
