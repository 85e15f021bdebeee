"""The part of a recipe that searches, inside each training fold, for settings and attributes."""

from collections.abc import Callable, Iterator
from typing import Literal

from fitbench.engine.core.settings import Settings, setting
from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.search_space import Axis, axis_of
from fitbench.engine.meta.selection import ForwardSelected
from fitbench.engine.meta.tuning import Tuned
from fitbench.engine.meta.validation import INNER_FOLDS


class Search(Settings):
    """Tuning and attribute selection. With both, the attributes are chosen first."""

    tune: Literal["off", "holdout", "cross-validation"] = setting(
        "off",
        "Tuned by",
        f"Holdout scores each value on a third of the training rows; cross-validation, on "
        f"{INNER_FOLDS} inner folds. The best is then fitted on all the training rows.",
        choices={"holdout": "Nested holdout", "cross-validation": "Nested CV"},
        when={"tune": ("holdout", "cross-validation")},
    )
    tuned: str | None = None  # the path of the learner's setting; else its first axis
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
        """For the run's name."""
        parts = {"tuned": self.tune, "forward selection": self.select}
        return ", ".join(name for name, way in parts.items() if way != "off")

    def lines(self) -> Iterator[tuple[str, str]]:
        if self.select != "off":
            yield "Attribute selection", "sequential forward"
        yield from super().lines()

    def axis(self, learner: Learner) -> Axis | None:
        """The setting that is tuned, if any is."""
        return None if self.tune == "off" else axis_of(learner, self.tuned)

    def around(self, learner: Learner, pipeline: Callable[[Learner], Learner]) -> Learner:
        """The learner with these searches. `pipeline` adds what each candidate is tried with."""
        plain = searched = pipeline(learner)
        if axis := self.axis(learner):
            candidates = tuple(pipeline(learner.at(axis.key, value)) for value in axis.values)
            is_holdout = self.tune == "holdout"
            searched = Tuned(base=plain, axis=axis, candidates=candidates, is_holdout=is_holdout)
        if self.select == "forward":
            searched = ForwardSelected(base=searched, judge=plain, shortlist=self.shortlist)
        return searched
