"""What the view of a run's hyperspheres shows, for any thresholds."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.meta.hba.candidates import first_covering
from fitbench.engine.meta.hba.model import COST_AWARE
from fitbench.engine.meta.hba.objective import Objective, objective_of
from fitbench.engine.meta.hba.spheres import Spheres
from fitbench.engine.meta.hba.system import SphereSystem, SystemBuilder
from fitbench.engine.meta.hba.thresholds import Thresholds
from fitbench.engine.meta.hba.trace import HbaTrace
from fitbench.engine.result import Result
from fitbench.engine.studies.projection import Projections, drawn_part

UNTESTED = -2


class Phase(IntEnum):
    """HBA's steps. Its authors count breaking and expansion together as phase 4."""

    SPLIT = 0
    COVERING = 1
    HOMOGENEOUS = 2
    BREAKING = 3
    EXPANSION = 4
    FINAL = 5


@dataclass(frozen=True)
class Scene:
    """The drawn rows, in the spheres' space. A run without HBA has only rows and outcomes."""

    result: Result
    planes: Projections
    builder: SystemBuilder | None

    @classmethod
    def of(cls, result: Result) -> "Scene":
        """The scene of a run's model from all rows."""
        rows, trace = Sample.of(result.table).labelled(), result.description.find(HbaTrace)
        if not trace:
            return cls(result, Projections(Encoder.of(rows), drawn_part(rows)), None)
        builder = SystemBuilder(trace, result.table)
        planes = Projections(builder.space.encoder, drawn_part(rows), builder.space.stretch)
        return cls(result, planes, builder)

    def ready(self) -> "Scene":
        """With the slow parts done, so that the window's thread finds them cached."""
        if self.builder:
            _ = self.objective, self._base_answers
        _ = self.outcomes, self.planes.encoded, self.planes.plane(self.planes.telling)
        return self

    @property
    def trace(self) -> HbaTrace:
        """Of a run with HBA."""
        assert self.builder
        return self.builder.trace

    @cached_property
    def objective(self) -> Objective:
        """What scores the sliders' thresholds."""
        return objective_of(self.trace, self.result.table)

    @property
    def shows_tested_rows(self) -> bool:
        """If not, a file was tested, and the answers shown are those for the training rows."""
        return self.result.tested is self.result.table

    @cached_property
    def outcomes(self) -> Ints:
        """The run's answer for each drawn row, or UNTESTED."""
        result = self.result
        if self.shows_tested_rows:
            return self._for_drawn_rows(result.predictions.rows, result.predictions.decisions)
        labelled = np.flatnonzero(result.table.classes >= 0)
        return self._for_drawn_rows(labelled, result.training_decisions)

    def answers(self, phase: Phase) -> Ints:
        """`outcomes`; but before the last phase, the base learner's in the very same test."""
        return self._base_answers if self.builder and phase < Phase.FINAL else self.outcomes

    def mistakes_title(self, phase: Phase) -> str:
        """Whose mistakes `answers` holds, and of what kind."""
        kind = "when tested" if self.shows_tested_rows else "in training"
        if not self.builder:
            return f"wrong {kind}"
        return f"{'HBA' if phase is Phase.FINAL else 'base'} wrong {kind}"

    @property
    def set_aside(self) -> Mask:
        """Which drawn rows the spheres were not built from."""
        return ~np.isin(self.planes.sample.rows, self.trace.covering.rows)

    def encoded(self, values: Floats) -> Floats:
        """Points in the spheres' space, from the values of attributes that are all numeric."""
        assert self.builder
        scale = self.planes.encoder.scale
        return (values - scale.means) / scale.deviations * self.builder.space.stretch

    def system(self, phase: Phase, thresholds: Thresholds) -> SphereSystem:
        """The spheres as they stand at the end of a phase."""
        assert self.builder
        candidates, problem = self.trace.covering.candidates, self.trace.problem
        match phase:
            case Phase.SPLIT:
                spheres = candidates.spheres.take(np.arange(0))
            case Phase.COVERING:
                spheres = self._first_covering
            case Phase.HOMOGENEOUS:
                spheres = candidates.spheres.take(candidates.kept(Thresholds(), problem.positive))
            case Phase.BREAKING:
                spheres = candidates.spheres.take(candidates.kept(thresholds, problem.positive))
            case Phase.EXPANSION:
                return self.builder.first_system(thresholds)
            case Phase.FINAL:
                return self.builder.system(thresholds)
        return SphereSystem(spheres, problem.published)

    @cached_property
    def _base_answers(self) -> Ints:
        if self.shows_tested_rows:
            tested = self.result.predictions
            return self._for_drawn_rows(tested.rows, tested.extras[COST_AWARE])
        parts = self.trace.covering, self.trace.folds[0]  # `published` trains on the first alone
        rows = np.concatenate([part.rows for part in parts])
        return self._for_drawn_rows(rows, np.concatenate([part.answers for part in parts]))

    def _for_drawn_rows(self, rows: Ints, answers: Ints) -> Ints:
        """A row that is listed twice, as in repeated folds, gets its first answer."""
        by_row = np.full(len(self.result.table), UNTESTED)
        by_row[rows[::-1]] = answers[::-1]
        return by_row[self.planes.sample.rows]

    @cached_property
    def _first_covering(self) -> Spheres:
        assert self.builder
        members = self.builder.training.take(self.trace.covering.members)
        return first_covering(members, self.trace.problem)
