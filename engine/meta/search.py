"""The part of a recipe that searches, inside each training fold, for settings and attributes."""

from collections.abc import Callable
from typing import Literal

from fitbench.engine.core.settings import Settings, setting
from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.search_space import Axis, axis_of
from fitbench.engine.meta.cfs import CorrelationSelected
from fitbench.engine.meta.stepwise import BackwardSelected, ForwardSelected
from fitbench.engine.meta.tuning import Tuned
from fitbench.engine.meta.validation import INNER_FOLDS

_SELECTION_NAMES = {
    "forward": "forward selection",
    "backward": "backward elimination",
    "cfs": "CFS",
}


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
    select: Literal["off", "forward", "backward", "cfs"] = setting(
        "off",
        "Attribute selection",
        "Forward adds one attribute at a time, and backward drops one, as inner folds of the "
        "learner advise. CFS keeps those that go with the class but not with each other; it "
        "asks no learner, and is by far the quickest.",
        choices={"forward": "Forward", "backward": "Backward", "cfs": "CFS"},
        when={"select": ("forward", "backward", "cfs")},
    )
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
        parts = [] if self.tune == "off" else ["tuned"]
        if self.select != "off":
            parts.append(_SELECTION_NAMES[self.select])
        return ", ".join(parts)

    def axis(self, learner: Learner) -> Axis | None:
        """The setting that is tuned, if any is."""
        return None if self.tune == "off" else axis_of(learner, self.tuned)

    def around(self, learner: Learner, pipeline: Callable[[Learner], Learner]) -> Learner:
        """The learner with these searches. `pipeline` adds what each candidate is tried with."""
        plain = searched = pipeline(learner)
        axis = self.axis(learner)
        if axis:
            candidates = tuple(pipeline(learner.at(axis.key, value)) for value in axis.values)
            is_holdout = self.tune == "holdout"
            searched = Tuned(base=plain, axis=axis, candidates=candidates, is_holdout=is_holdout)
        if self.select == "forward":
            return ForwardSelected(base=searched, judge=plain, shortlist=self.shortlist)
        if self.select == "backward":
            return BackwardSelected(base=searched, judge=plain)
        if self.select == "cfs":
            return CorrelationSelected(base=searched)
        return searched
