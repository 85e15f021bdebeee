"""The finished spheres for given thresholds, built from what a run keeps."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.meta.hba.candidates import EncodedRows, find_candidates
from fitbench.engine.meta.hba.covering import CalibrationFold, Covering
from fitbench.engine.meta.hba.expansion import in_capsules, slides
from fitbench.engine.meta.hba.spheres import CONTESTED, NO_SPHERE, Spheres
from fitbench.engine.meta.hba.thresholds import Thresholds
from fitbench.engine.meta.hba.trace import HbaTrace


class Reason(IntEnum):
    """What decided a row."""

    OUTSIDE = 0
    OVERLAP = 1
    BALL = 2
    CAPSULE = 3
    SECOND_SYSTEM = 4


@stored("sphere-system")
@dataclass(frozen=True)
class SphereSystem:
    """Spheres that decide the points within them: balls, their capsules, then a second set."""

    first: Spheres
    densest_wins: bool = False
    slides: Floats | None = None  # of `first`
    second: Spheres | None = None

    @cached_property
    def spheres(self) -> Spheres:
        """The first set and the second together."""
        return self.first.followed_by(self.second) if self.second else self.first

    def decide(self, points: Floats) -> tuple[Ints, Ints]:
        """Each point's place in `spheres`, negative if none decides it, and the `Reason`."""
        found = self.first.deciding(points, self.densest_wins)
        reasons = np.where(found == CONTESTED, Reason.OVERLAP, Reason.BALL)
        if self.slides is not None:
            left = found == NO_SPHERE
            found[left] = in_capsules(self.first, self.slides, points[left])
            reasons[left] = Reason.CAPSULE
        if self.second:
            left = found == NO_SPHERE
            later = self.second.deciding(points[left], self.densest_wins)
            found[left] = np.where(later < 0, later, later + len(self.first))
            reasons[left] = Reason.SECOND_SYSTEM
        reasons[found == NO_SPHERE] = Reason.OUTSIDE
        return found, reasons


class SystemBuilder:
    """Makes the spheres of the model from all rows, for any thresholds."""

    def __init__(self, trace: HbaTrace, table: Table) -> None:
        self.trace = trace
        self.table = table
        self.space = trace.covering.space(table)

    @cached_property
    def training(self) -> EncodedRows:
        """The rows that the spheres cover."""
        return self._encoded(self.trace.covering)

    def system(self, thresholds: Thresholds) -> SphereSystem:
        """The finished spheres: for `published`, the first system and then the second."""
        problem, first = self.trace.problem, self.first_system(thresholds)
        if not problem.published:
            return first
        held_out = self._encoded(self.trace.folds[0])
        found, _ = first.decide(held_out.points)
        everyone = self.training.followed_by(held_out)
        second = find_candidates(held_out.take(found < 0), everyone, problem)
        return replace(first, second=second.expanded(thresholds, problem.positive))

    def first_system(self, thresholds: Thresholds) -> SphereSystem:
        """The training rows' spheres, after breaking and expansion."""
        problem, candidates = self.trace.problem, self.trace.covering.candidates
        balls = candidates.expanded(thresholds, problem.positive)
        if not (problem.published and self.trace.linear):
            return SphereSystem(balls, problem.published)
        before = candidates.spheres.radii[candidates.kept(thresholds, problem.positive)]
        reaches = thresholds.alphas(balls.labels == problem.positive) * balls.degrees * before
        lengths = slides(balls, reaches, self.training.points, self.training.classes)
        return SphereSystem(balls, True, lengths)

    def _encoded(self, part: Covering | CalibrationFold) -> EncodedRows:
        return EncodedRows.of(self.space, Sample(self.table, part.rows), part.answers)
