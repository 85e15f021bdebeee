"""The part of a recipe that makes choices inside each training fold."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.settings import Settings, setting
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Fit, Learner, Model
from fitbench.engine.learners.search_space import Axis, axis_of
from fitbench.engine.meta.selection import Narrowing, SelectedModel, select_forward
from fitbench.engine.meta.tuning import TunedModel
from fitbench.engine.meta.validation import INNER_FOLDS, Validation

_USUAL_STEPS = 4  # of forward selection, for estimates


class Choosing(Settings):
    """By default, nothing is chosen. Attributes are chosen first, then the complexity."""

    tune: Literal["off", "holdout", "cross-validation"] = setting(
        "off",
        "Tuned by",
        f"Holdout scores each value on a third of the training rows; cross-validation, on "
        f"{INNER_FOLDS} inner folds. The best is then fitted on all the training rows.",
        choices={"holdout": "Nested holdout", "cross-validation": "Nested CV"},
        when={"tune": ("holdout", "cross-validation")},
    )
    tuned: str | None = None  # the key of the learner's setting; else its first axis
    select: Literal["off", "forward"] = "off"
    shortlist: int = setting(
        30,
        "Shortlist",
        "Every attribute is tried alone. This many of the best compete in the later steps.",
        when={"select": ("forward",)},
        ge=1,
        le=100_000,
    )

    @property
    def suffix(self) -> str:
        parts = {"tuned": self.tune, "forward selection": self.select}
        return ", ".join(name for name, way in parts.items() if way != "off")

    def lines(self) -> Iterator[tuple[str, str]]:
        if self.select != "off":
            yield "Attribute selection", "sequential forward"
        yield from super().lines()

    def axis(self, learner: Learner) -> Axis | None:
        return None if self.tune == "off" else axis_of(learner, self.tuned)

    def fits(self, learner: Learner, attributes: int) -> int:
        count = 1
        if axis := self.axis(learner):
            count += len(axis.values) * (1 if self.tune == "holdout" else INNER_FOLDS)
        if self.select != "off":
            later = range(min(attributes, self.shortlist) - 1, 0, -1)[:_USUAL_STEPS]
            count += (attributes + sum(later)) * INNER_FOLDS
        return count

    def wrap(
        self, pipeline: Callable[[Learner], Fit], learner: Learner, costs: Floats, seed: int
    ) -> Fit:
        plain, axis = pipeline(learner), self.axis(learner)
        validation_of = partial(Validation.of, costs=costs, seed=seed)

        def tuned(sample: Sample) -> Model:
            if axis and (validation := validation_of(sample, self.tune == "holdout")):
                return TunedModel.fit(pipeline, learner, axis, validation, sample)
            return plain(sample)

        def selected(sample: Sample) -> Model:
            if not sample.attributes or not (validation := validation_of(sample, False)):
                return tuned(sample)
            kept, selection = select_forward(plain, sample, validation, self.shortlist)
            return SelectedModel(tuned(Narrowing(sample).to(kept)), kept, selection)

        return tuned if self.select == "off" else selected
