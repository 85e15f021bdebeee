"""The four thresholds, and the genes in [0, 1] that the search and the sliders move."""

import math
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Mask
from fitbench.engine.core.stored import stored

MOST_ALPHA = 63.0
SYMBOLS = {
    "alpha_positive": "α+",
    "alpha_negative": "α−",
    "beta_positive": "β+",
    "beta_negative": "β−",
}


@stored("hba-thresholds")
@dataclass(frozen=True)
class Thresholds:
    """α is how far spheres may expand, and β the least HD that is kept. A β of None keeps none."""

    alpha_positive: float = 0.0
    alpha_negative: float = 0.0
    beta_positive: float | None = 0.0
    beta_negative: float | None = 0.0

    def alphas(self, positive: Mask) -> Floats:
        """Each sphere's α, given which are of the positive class."""
        return np.where(positive, self.alpha_positive, self.alpha_negative)

    def betas(self, positive: Mask) -> Floats:
        """Each sphere's β, likewise. It is infinite where none is kept."""
        both = self.beta_positive, self.beta_negative
        first, second = (math.inf if beta is None else beta for beta in both)
        return np.where(positive, first, second)

    def spelled(self) -> dict[str, str]:
        """Each symbol with its value, as a report gives it."""
        values = {symbol: getattr(self, key) for key, symbol in SYMBOLS.items()}
        return {key: "off" if value is None else f"{value:g}" for key, value in values.items()}


@dataclass(frozen=True)
class Genome:
    """The scale of the genes, which for β ends at each side's highest HD.

    Thresholds are rounded, so that typing in those of a report gives the same spheres.
    """

    densest_positive: float
    densest_negative: float

    def thresholds(self, genes: Floats) -> Thresholds:
        """What four genes stand for: α+, α−, β+ and β−."""
        first, second, third, fourth = genes.tolist()
        return Thresholds(
            _alpha(first),
            _alpha(second),
            _beta(third, self.densest_positive),
            _beta(fourth, self.densest_negative),
        )

    def genes(self, thresholds: Thresholds) -> Floats:
        """The four genes that stand for these thresholds."""
        both = np.array([True, False])
        densest = np.array([self.densest_positive or 1, self.densest_negative or 1])
        alphas = np.log1p(thresholds.alphas(both)) / np.log1p(MOST_ALPHA)
        return np.append(alphas, np.sqrt(thresholds.betas(both) / densest)).clip(max=1)


def _alpha(gene: float) -> float:
    return round((MOST_ALPHA + 1) ** gene - 1, 2)


def _beta(gene: float, densest: float) -> float | None:
    return None if gene == 1 else round(densest * gene**2, 2)
