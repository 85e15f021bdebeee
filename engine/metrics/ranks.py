"""Comparing several methods across data sets by their ranks, as Demšar (2006) describes."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.metrics.significance import LEVEL, holm

_PLACES = 10  # so that the order of a sum never breaks a tie
_MOST_ENUMERATED = 13  # data sets; up to here SciPy tries every pattern of signs too


@dataclass(frozen=True)
class Ranking:
    """What the mean scores of some methods on several data sets show."""

    mean_ranks: Floats  # 1 is best
    friedman_p: float  # that all the methods are alike
    pair_p: Floats  # methods × methods, from Wilcoxon's signed-rank test

    @classmethod
    def of(cls, means: Floats, is_corrected: bool = True) -> "Ranking":
        """`means` is data sets × methods; higher is better. Holm's correction covers all pairs."""
        from scipy.stats import rankdata

        means, count = means.round(_PLACES), means.shape[1]
        ranks = rankdata(-means, axis=1)
        pairs, pair_p = list(combinations(range(count), 2)), np.ones((count, count))
        found = np.ones(len(pairs))
        for place, (first, second) in enumerate(pairs):
            differences = (means[:, first] - means[:, second]).round(_PLACES)
            if np.count_nonzero(differences) > 1:
                found[place] = _wilcoxon_p(differences)
        for (first, second), p in zip(pairs, holm(found) if is_corrected else found, strict=True):
            pair_p[first, second] = pair_p[second, first] = p
        return cls(ranks.mean(axis=0), _friedman_p(ranks), pair_p)

    def groups(self) -> list[tuple[int, int]]:
        """The first and last of each longest run of methods, by rank, of which no two differ.

        Unless Friedman's test finds a difference somewhere, all are one run.
        """
        order = np.argsort(self.mean_ranks, stable=True)
        is_alike = (self.pair_p[np.ix_(order, order)] >= LEVEL) | (not self.friedman_p < LEVEL)
        runs, reached = [], 0
        for first in range(len(order)):
            last = first
            while last + 1 < len(order) and is_alike[first : last + 1, last + 1].all():
                last += 1
            if last > max(first, reached):
                runs.append((int(order[first]), int(order[last])))
                reached = last
        return runs


def _wilcoxon_p(differences: Floats) -> float:
    """SciPy's p-value. With ties among few data sets, SciPy itself takes a second to find it."""
    from scipy.stats import rankdata, wilcoxon

    if len(differences) > _MOST_ENUMERATED:
        return float(wilcoxon(differences).pvalue)
    differences = differences[differences != 0]
    ranks, sums = rankdata(np.abs(differences)), np.zeros(1)
    for rank in ranks:
        sums = np.concatenate([sums - rank, sums + rank])
    return float(np.mean(np.abs(sums) >= abs(ranks @ np.sign(differences))))


def _friedman_p(ranks: Floats) -> float:
    """With the correction for ties. SciPy's own refuses two methods."""
    from scipy.special import chdtrc

    sets, count = ranks.shape
    if sets < 2 or count < 2:
        return math.nan
    deviations = ranks - (count + 1) / 2
    spread = (deviations**2).sum()
    statistic = (count - 1) * (deviations.sum(axis=0) ** 2).sum() / spread if spread else 0
    return float(chdtrc(count - 1, statistic))
