"""The finished spheres for given thresholds, built from what a run keeps."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.model import Detail
from fitbench.engine.meta.hba.candidates import EncodedRows, Policy, find_candidates
from fitbench.engine.meta.hba.covering import Covering, Trial, ground
from fitbench.engine.meta.hba.expansion import in_capsules, slides
from fitbench.engine.meta.hba.spheres import CONTESTED, NO_SPHERE, Spheres
from fitbench.engine.meta.hba.thresholds import Thresholds


class Reason(IntEnum):
    """What decided a row."""

    OUTSIDE = 0
    OVERLAP = 1
    BALL = 2
    CAPSULE = 3
    SECOND_SYSTEM = 4


@stored("hba-atlas")
@dataclass(frozen=True)
class Atlas(Detail):
    """A fitted HBA as plain data. With the table, it gives the spheres for any thresholds."""

    rules: Policy
    linear: bool
    covering: Covering
    trials: tuple[Trial, ...]
    thresholds: Thresholds
    history: Floats  # generations × best and median fitness; empty if set by hand


@stored("sphere-system")
@dataclass(frozen=True)
class System:
    first: Spheres
    densest_wins: bool = False
    slides: Floats | None = None  # of `first`
    second: Spheres | None = None

    @cached_property
    def spheres(self) -> Spheres:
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


class Builder:
    def __init__(self, atlas: Atlas, table: Table) -> None:
        self.atlas, self.table, self.space = atlas, table, atlas.covering.space(table)

    @cached_property
    def ground(self) -> EncodedRows:
        return self._ground(self.atlas.covering)

    def system(self, thresholds: Thresholds) -> System:
        rules, candidates = self.atlas.rules, self.atlas.covering.candidates
        balls = candidates.expanded(thresholds, rules.positive)
        if not rules.published:
            return System(balls)
        lengths = None
        if self.atlas.linear:
            before = candidates.spheres.radii[candidates.kept(thresholds, rules.positive)]
            reaches = thresholds.alphas(balls.labels == rules.positive) * balls.degrees * before
            lengths = slides(balls, reaches, self.ground.points, self.ground.classes)
        held_out = self._ground(self.atlas.trials[0])
        found, _ = System(balls, True, lengths).decide(held_out.points)
        second = find_candidates(held_out.take(found < 0), self.ground.followed_by(held_out), rules)
        return System(balls, True, lengths, second.expanded(thresholds, rules.positive))

    def _ground(self, part: Covering | Trial) -> EncodedRows:
        return ground(self.space, Sample(self.table, part.rows), part.answers)
