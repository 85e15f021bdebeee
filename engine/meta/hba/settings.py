"""What a recipe says about HBA."""

from collections.abc import Iterator
from typing import Literal

from fitbench.engine.core.settings import Settings, setting
from fitbench.engine.meta.hba.thresholds import MOST_ALPHA, SYMBOLS, Thresholds

PRESETS = {
    "balanced": "Spheres are evidence: they adjust the learner's probabilities, and each row gets "
    "the cheapest answer. The search lowers log loss.",
    "published": "Spheres decide, as HBA's authors have it: a row outside them gets no answer. "
    "The search lowers total cost.",
}
"""Each preset, with how it differs from the other."""

_BY_HAND = {"search": (False,)}


def _alpha(sign: str, whose: str) -> float:
    help = f"How far the spheres of {whose} may expand. At 0 they do not."
    return setting(1.0, f"Expansion α{sign}", help, when=_BY_HAND, ge=0, le=MOST_ALPHA)


def _beta(sign: str, whose: str) -> float | None:
    help = f"Spheres of {whose} with a lower HD are broken up. Below 0 is “off”: none is kept."
    return setting(0.0, f"Breaking β{sign}", help, when=_BY_HAND, unset="off", ge=0, le=1000)


class Hba(Settings):
    """The preset, and the thresholds or the wish to search for them."""

    title = "Homogeneity-Based Algorithm"

    preset: Literal["balanced", "published"] = "balanced"
    linear: bool = setting(
        True,
        "Linear expansion",
        "Slide each sphere along each axis, to claim rows that no sphere holds.",
        when={"preset": ("published",)},
    )
    search: bool = setting(
        True,
        "Search for the thresholds",
        "A genetic algorithm picks α and β from the training rows. Untick to set them by hand.",
    )
    alpha_positive: float = _alpha("+", "the positive class")
    alpha_negative: float = _alpha("−", "the other classes")
    beta_positive: float | None = _beta("+", "the positive class")
    beta_negative: float | None = _beta("−", "the other classes")

    @property
    def published(self) -> bool:
        """Whether spheres decide, as the authors have it. If not, they are evidence."""
        return self.preset == "published"

    @property
    def thresholds(self) -> Thresholds:
        """Those set by hand."""
        return Thresholds(**{key: getattr(self, key) for key in SYMBOLS})

    def by_hand(self, thresholds: Thresholds) -> "Hba":
        """These settings with fixed thresholds in place of the search."""
        return self.changed(search=False, **vars(thresholds))

    def lines(self) -> Iterator[tuple[str, str]]:
        yield "HBA", self.preset
        yield from super().lines()
