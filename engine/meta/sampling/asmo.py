"""Adaptive Synthetic Minority Over-sampling, after Wang and Japkowicz."""

from dataclasses import replace
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.libraries import load_libraries
from fitbench.engine.core.settings import setting
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.meta.sampling.base import Feedback, Resampling, Sampler, Skew
from fitbench.engine.meta.sampling.feedback import INNER_FOLDS, Pool, Rates, choose_rates
from fitbench.engine.meta.sampling.simple import scarcity
from fitbench.engine.meta.sampling.space import NeighbourSpace

ISOLATING = 20  # neighbours, all of other classes
SPARSE_SHARE = 0.04
MOST_CLUSTERS, ROWS_PER_CLUSTER, SMALLEST_CLUSTER = 5, 30, 10
FEWEST_FOR_FEEDBACK = 6
USUAL_RATES = 3.0, 0.5
MOST_PROBES = 2_000  # rare rows that the sparsity test looks at


class Asmo(Sampler):
    """Tests the rare class for sparsity, clusters it, and tunes the rates by feedback."""

    title = "ASMO"
    help = "Make rare rows that lean towards the others, at rates tried on the learner."
    kind: Literal["asmo"] = "asmo"
    two_class: Literal["auto", "always", "never"] = setting(
        "auto",
        "Two-class rows",
        "Cluster, and make rows towards the other classes. Else ASMO only tunes SMOTE's rates.",
        choices={"auto": "If sparse", "always": "Always", "never": "Never"},
    )

    @property
    def fits(self) -> int:
        return 1 + INNER_FOLDS * 15

    def warm_up(self) -> None:
        load_libraries("sklearn.cluster", "scipy.spatial")

    def sizes(self, rare: float, common: float) -> None:
        return None

    def _resample(self, skew: Skew, learner: Learner, context: Context) -> Resampling:
        seed = context.seed
        self.warm_up()
        space = NeighbourSpace.of(skew.sample)
        isolated = isolated_share(skew, space)
        two_class = self.two_class == "always" or (
            self.two_class == "auto" and isolated >= SPARSE_SHARE
        )
        cells = np.zeros(len(skew.sample.table), np.intp)
        if two_class:
            cells[skew.sample.rows] = cells_of(skew, space, seed)
        rates: Rates = (USUAL_RATES,) * (cells.max() + 1)
        trials: dict[str, float] = {}
        if len(skew.rare) >= FEWEST_FOR_FEEDBACK:
            chosen = choose_rates(skew, cells, two_class, learner, context)
            if chosen:
                rates, trials = chosen
        notes = []
        if not trials:
            notes.append("Too few rare rows to try rates on, so ASMO took +300% and kept 50%.")
        notes += scarcity(skew)
        pool = Pool.of(skew, cells, len(rates), two_class and len(skew.rare) > 1, seed)
        clusters = [skew.rare[cells[skew.rare] == cell] for cell in range(len(rates))]
        sizes = tuple(map(len, clusters))
        feedback = Feedback(isolated, two_class, sizes, pool.limit(rates), tuple(trials.items()))
        return replace(pool.at(rates), notes=tuple(notes), feedback=feedback, clusters=clusters)


def isolated_share(skew: Skew, space: NeighbourSpace) -> float:
    """Of rare rows whose nearest rows are all of other classes."""
    rare, others = skew.rare, skew.without(skew.rare)
    probes = np.arange(len(rare))[:: 1 + (len(rare) - 1) // MOST_PROBES]
    needed, isolated = min(ISOLATING, len(others)), 0
    for block, squares in space.squares(rare[probes], np.append(rare, others)):
        squares[np.arange(len(squares)), probes[block]] = np.inf
        nearest_rare = squares[:, : len(rare)].min(axis=1, keepdims=True)
        isolated += int(((squares[:, len(rare) :] < nearest_rare).sum(axis=1) >= needed).sum())
    return isolated / len(probes)


def cells_of(skew: Skew, space: NeighbourSpace, seed: int) -> Ints:
    """For each row, the nearest of the rare class's clusters."""
    from sklearn.cluster import KMeans

    count = min(MOST_CLUSTERS, max(1, len(skew.rare) // ROWS_PER_CLUSTER))
    points = space.place(skew.sample.rows)[0]
    means = KMeans(count, n_init=3, random_state=seed).fit(
        points[skew.sample.classes == skew.target]
    )
    sizes = np.bincount(means.labels_, minlength=count)
    return means.transform(points)[:, sizes >= min(SMALLEST_CLUSTER, sizes.max())].argmin(axis=1)
