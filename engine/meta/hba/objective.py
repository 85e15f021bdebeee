"""How well thresholds do on the calibration rows. The search and the sliders both ask here."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import ClassVar

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, softmax
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.meta.calibration import CalibrationFit, Calibrator
from fitbench.engine.meta.hba.candidates import Candidates, Problem
from fitbench.engine.meta.hba.covering import CalibrationFold
from fitbench.engine.meta.hba.evidence import attractions, relative_weights, signals_of
from fitbench.engine.meta.hba.space import squared_distances
from fitbench.engine.meta.hba.spheres import Pairs, Spheres, padded_squares, winners
from fitbench.engine.meta.hba.thresholds import MOST_ALPHA, Genome, Thresholds
from fitbench.engine.meta.hba.trace import HbaTrace
from fitbench.engine.metrics.costs import cheapest

UNCOVERED_WEIGHT = 0.001  # between equal costs, prefer spheres that decide more
USUAL = Thresholds(1, 1, 0, 0)  # what other thresholds must clearly beat, as evidence
_WIDEST = Thresholds(MOST_ALPHA, MOST_ALPHA)


@dataclass(frozen=True)
class Outcome:
    """What some thresholds come to on the calibration rows."""

    cost: float  # TC
    affected: float  # the part of the rows that spheres decide or, as evidence, answer differently


class Objective(ABC):
    """Pools the folds, and lists once the rows within each candidate's farthest reach."""

    modest_gene: ClassVar[float]  # of α, for one founder of the search
    negligible: ClassVar[float]  # a gain in fitness that does not keep the search going

    def __init__(self, folds: Sequence[CalibrationFold], table: Table, problem: Problem) -> None:
        parts = [fold.covering.candidates for fold in folds]
        self._folds, self._table, self._problem = folds, table, problem
        self._candidates = Candidates(
            reduce(Spheres.followed_by, (_without_centres(part.spheres) for part in parts)),
            np.concatenate([part.ceilings for part in parts]),
            np.concatenate([part.clear_steps for part in parts]),
        )
        self._sample = Sample(table, np.concatenate([fold.rows for fold in folds]))
        self._weights = self._sample.weights / self._sample.weights.sum()
        self._fallback = np.concatenate([fold.fallback for fold in folds])

        widest = padded_squares(self._candidates.radii(_WIDEST, problem.positive))
        reachable = []
        for spheres, rows, squares in self._distances():
            within = squares <= widest[spheres, None]
            sphere, row = within.nonzero()
            reachable.append((spheres.start + sphere, rows.start + row, squares[within]))
        self._spheres, self._rows, self._squares = map(np.concatenate, zip(*reachable, strict=True))

    @abstractmethod
    def fitness(self, thresholds: Thresholds) -> float:
        """What the search lowers."""

    @abstractmethod
    def outcome(self, thresholds: Thresholds) -> Outcome:
        """What the sliders show."""

    @property
    def fallback_cost(self) -> float:
        """TC with no spheres at all."""
        return self._total_cost(self._fallback)

    @property
    def two_classes(self) -> bool:
        """If not, the search gives all classes one α and one β."""
        return len(self._problem.costs) == 2

    @property
    def genome(self) -> Genome:
        """The genes' scale. With more than two classes, all have the same."""
        degrees = self._candidates.spheres.degrees
        if not self.two_classes:
            densest = float(degrees.max(initial=0))
            return Genome(densest, densest)
        positive = self._candidates.spheres.labels == self._problem.positive
        return Genome(*(float(degrees[side].max(initial=0)) for side in (positive, ~positive)))

    def _distances(self) -> Iterator[tuple[slice, slice, Floats]]:
        """Each fold's place among the spheres and the rows, and their squared distances."""
        spheres = rows = slice(0, 0)
        for fold, points in zip(self._folds, self._points, strict=True):
            centres = fold.covering.candidates.spheres.centres
            spheres = slice(spheres.stop, spheres.stop + len(centres))
            rows = slice(rows.stop, rows.stop + len(points))
            yield spheres, rows, squared_distances(centres, points)

    @cached_property
    def _points(self) -> list[Floats]:
        table = self._table
        return [fold.covering.space(table).points(Sample(table, fold.rows)) for fold in self._folds]

    def _inside(self, thresholds: Thresholds) -> Pairs:
        """The rows within each kept sphere, once it is expanded."""
        candidates, positive = self._candidates, self._problem.positive
        limits = padded_squares(candidates.radii(thresholds, positive))
        limits[~candidates.kept(thresholds, positive)] = -np.inf
        inside = np.flatnonzero(self._squares <= limits.take(self._spheres))
        return self._rows[inside], self._spheres[inside]

    def _total_cost(self, actions: Ints) -> float:
        return 100 * float(self._weights @ self._problem.costs[self._sample.classes, actions])


class CostObjective(Objective):
    """For spheres that decide: the total cost."""

    modest_gene = 0.2
    negligible = 0.0

    def fitness(self, thresholds: Thresholds) -> float:
        outcome = self.outcome(thresholds)
        return outcome.cost + UNCOVERED_WEIGHT * (1 - outcome.affected)

    def outcome(self, thresholds: Thresholds) -> Outcome:
        labels, actions = self._candidates.spheres.labels, self._fallback.copy()
        deciding = winners(self._inside(thresholds), len(actions), labels, self._problem.published)
        covered = deciding >= 0
        actions[covered] = labels[deciding[covered]]
        return Outcome(self._total_cost(actions), float(self._weights @ covered))


class LogLossObjective(Objective):
    """For spheres as evidence: the calibrator's loss, plus its standard error beside `USUAL`."""

    modest_gene = 1 / 6  # α = 1
    negligible = 0.5  # less than one row's loss on the toss of a coin

    def __init__(self, folds: Sequence[CalibrationFold], table: Table, problem: Problem) -> None:
        super().__init__(folds, table, problem)
        self._shares = np.concatenate([fold.shares for fold in folds if fold.shares is not None])
        self._calibrator = Calibrator(self._shares, self._sample)
        self._masses = np.concatenate(
            [
                fold.covering.candidates.spheres.masses(relative_weights(fold.covering, table))
                for fold in folds
            ]
        )
        self._attractions = [
            (spheres, rows, attractions(squares).astype(np.float32))
            for spheres, rows, squares in self._distances()
        ]
        self._usual = self._calibrator.fit(self._signals(USUAL))

    def fitness(self, thresholds: Thresholds) -> float:
        fit = self._fit(self._signals(thresholds))
        return fit.loss + float(np.linalg.norm(fit.row_losses - self._usual.row_losses))

    def outcome(self, thresholds: Thresholds) -> Outcome:
        signals = self._signals(thresholds)
        parts = self._fit(signals).calibration.contributions(self._shares, signals)
        actions = cheapest(softmax(parts.sum(axis=1)), self._problem.costs)
        changed = actions != self._fallback
        return Outcome(self._total_cost(actions), float(self._weights @ changed))

    def _fit(self, signals: Floats) -> CalibrationFit:
        return self._calibrator.fit(signals, near=self._usual)

    def _signals(self, thresholds: Thresholds) -> Floats:
        """What each fold's `SphereEvidence` would say of its rows."""
        labels = self._candidates.spheres.labels
        kept = np.flatnonzero(self._candidates.kept(thresholds, self._problem.positive))
        masses = np.zeros((len(self._problem.costs), len(labels)), np.float32)
        masses[labels[kept], kept] = self._masses[kept]
        pulls, holds = np.zeros((2, *self._shares.shape))
        for spheres, rows, attraction in self._attractions:
            pulls[rows] = (masses[:, spheres] @ attraction).T
        held, holders = self._inside(thresholds)
        cells = held * holds.shape[1] + labels[holders]
        np.maximum.at(holds.ravel(), cells, self._masses[holders])
        return signals_of(pulls, holds)


def objective_of(trace: HbaTrace, table: Table) -> Objective:
    """The one that suits the part that the trace's spheres play."""
    kind = CostObjective if trace.spheres_decide else LogLossObjective
    return kind(trace.folds, table, trace.problem)


def _without_centres(spheres: Spheres) -> Spheres:
    """Each fold has a space of its own, so their centres do not mix."""
    return replace(spheres, centres=spheres.centres[:, :0])
