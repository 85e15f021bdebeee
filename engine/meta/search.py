"""The part of a recipe that searches, inside each training fold, for settings and attributes."""

from collections.abc import Callable
from itertools import combinations
from typing import Literal

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import Settings, setting
from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.search_space import Axis, axis_of
from fitbench.engine.meta.cfs import CorrelationSelected
from fitbench.engine.meta.stepwise import BackwardSelected, ForwardSelected
from fitbench.engine.meta.tuning import Tuned
from fitbench.engine.meta.validation import INNER_FOLDS
from fitbench.engine.meta.wrapper import Wrapper
from fitbench.engine.metrics.measures import MeasureId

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
    tuned: str | None = None  # paths of the learner's settings, with commas; else its first axis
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

    @property
    def paths(self) -> list[str]:
        """Of the settings that are named for tuning."""
        named = (path.strip() for path in (self.tuned or "").split(","))
        return list(dict.fromkeys(filter(None, named)))

    def axes(self, learner: Learner) -> tuple[Axis, ...]:
        """The settings that are tuned, if any are."""
        if self.tune == "off":
            return ()
        found = [axis_of(learner, path) for path in self.paths] or [axis_of(learner, None)]
        axes = tuple(filter(None, found))
        for first, second in combinations(axes, 2):
            if not can_be_tuned_together(learner, first, second):
                raise InputError(
                    f"“{first.title}” and “{second.title}” cannot be tuned together, since one "
                    "rules the other out. Tune one of them."
                )
        return axes

    def around(
        self, learner: Learner, pipeline: Callable[[Learner], Learner], measure: MeasureId | None
    ) -> Learner:
        """The learner with these searches. `pipeline` wraps it in what it is always tried with."""
        plain = searched = pipeline(learner)
        axes = self.axes(learner)
        if axes:
            prefix, inner = "", plain
            while isinstance(inner, Wrapper):
                prefix, inner = f"{prefix}base.", inner.base
            is_holdout = self.tune == "holdout"
            searched = Tuned(
                base=plain, axes=axes, prefix=prefix, is_holdout=is_holdout, measure=measure
            )
        if self.select == "forward":
            return ForwardSelected(base=searched, judge=plain, shortlist=self.shortlist)
        if self.select == "backward":
            return BackwardSelected(base=searched, judge=plain)
        if self.select == "cfs":
            return CorrelationSelected(base=searched)
        return searched


def can_be_tuned_together(learner: Learner, first: Axis, second: Axis) -> bool:
    """Whether each of two settings still has an effect while the other is varied."""
    try:
        for end in 0, -1:
            learner.with_paths({first.key: first.values[end], second.key: second.values[end]})
    except InputError:
        return False
    return True
