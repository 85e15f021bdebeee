"""What thresholds cost on the calibration rows. The search and the sliders both ask here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from fitbench.engine.core.arrays import row_blocks
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.meta.hba.candidates import Candidates, Policy
from fitbench.engine.meta.hba.covering import Trial
from fitbench.engine.meta.hba.space import squared_distances
from fitbench.engine.meta.hba.spheres import Spheres, padded_squares, winners
from fitbench.engine.meta.hba.thresholds import MOST_ALPHA, Genome, Thresholds

UNCOVERED_WEIGHT = 0.001  # between equal costs, prefer spheres that decide more
_WIDEST = Thresholds(MOST_ALPHA, MOST_ALPHA)


@dataclass(frozen=True)
class Outcome:
    cost: float  # TC
    covered: float  # the share that spheres decide
    fitness: float


class Objective:
    """Pools the trials, and lists once the rows within each candidate's farthest reach."""

    def __init__(self, trials: Sequence[Trial], table: Table, rules: Policy) -> None:
        parts = [trial.covering.candidates for trial in trials]
        self._rules = rules
        self._candidates = Candidates(
            reduce(Spheres.followed_by, (_without_centres(part.spheres) for part in parts)),
            np.concatenate([part.ceilings for part in parts]),
            np.concatenate([part.clear_steps for part in parts]),
        )
        sample = Sample(table, np.concatenate([trial.rows for trial in trials]))
        self._classes, self._weights = sample.classes, sample.weights / sample.weights.mean()
        self._fallback = np.concatenate([trial.fallback for trial in trials])
        self._fallback_costs = self._weights * rules.costs[self._classes, self._fallback]
        self._worst = (rules.costs[:, :-1] * (1 - np.eye(len(rules.costs)))).max(axis=0)

        reachable, earlier = [(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))], 0
        for trial, part in zip(trials, parts, strict=True):
            points = trial.covering.space(table).points(Sample(table, trial.rows))
            widest = padded_squares(part.radii(_WIDEST, rules.positive))
            for block in row_blocks(len(widest), len(points)):
                squares = squared_distances(part.spheres.centres[block], points)
                within = squares <= widest[block, None]
                reachable.append(
                    (within.sum(axis=1), earlier + within.nonzero()[1], squares[within])
                )
            earlier += len(points)
        self._counts, self._rows, self._squares = map(np.concatenate, zip(*reachable, strict=True))
        self._spheres = np.repeat(np.arange(len(self._counts)), self._counts)

    @property
    def fallback_cost(self) -> float:
        return 100 * float(self._fallback_costs.mean())

    @property
    def genome(self) -> Genome:
        """With more than two classes, all share one scale."""
        spheres = self._candidates.spheres
        positive, shared = spheres.labels == self._rules.positive, not self.two_classes
        masks = positive | shared, ~positive | shared
        return Genome(*(float(spheres.degrees.max(initial=0, where=mask)) for mask in masks))

    @property
    def two_classes(self) -> bool:
        return len(self._rules.costs) == 2

    def outcome(self, thresholds: Thresholds) -> Outcome:
        candidates, rules, count = self._candidates, self._rules, len(self._classes)
        limits = padded_squares(candidates.radii(thresholds, rules.positive))
        limits[~candidates.kept(thresholds, rules.positive)] = -np.inf
        inside = np.flatnonzero(self._squares <= np.repeat(limits, self._counts))
        labels, pairs = candidates.spheres.labels, (self._rows[inside], self._spheres[inside])
        deciding = winners(pairs, count, labels, rules.published)
        covered, actions = deciding >= 0, self._fallback.copy()
        actions[covered] = labels[deciding[covered]]

        costs = self._weights * rules.costs[self._classes, actions]
        guard = 0.0
        if not rules.published:  # a gain must exceed its own standard error, and one bad mistake
            overruling = np.bincount(actions[actions != self._fallback], minlength=len(self._worst))
            guard = np.linalg.norm(costs - self._fallback_costs) + self._worst @ (overruling > 0)
        cost, share = 100 * float(costs.mean()), float(self._weights @ covered) / count
        return Outcome(cost, share, cost + 100 * guard / count + UNCOVERED_WEIGHT * (1 - share))


def _without_centres(spheres: Spheres) -> Spheres:
    """Each trial has a space of its own, so their centres do not mix."""
    return replace(spheres, centres=spheres.centres[:, :0])
