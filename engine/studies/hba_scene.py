"""What the view of a run's hyperspheres shows, for any thresholds."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.meta.hba.candidates import first_covering
from fitbench.engine.meta.hba.model import REASON
from fitbench.engine.meta.hba.objective import Objective
from fitbench.engine.meta.hba.spheres import Spheres
from fitbench.engine.meta.hba.system import Atlas, Builder, Reason, System
from fitbench.engine.meta.hba.thresholds import Thresholds
from fitbench.engine.metrics.predictions import UNCLASSIFIED
from fitbench.engine.result import Result
from fitbench.engine.studies.projection import Projections, drawn_part

PHASES = "Base learner", "First covering", "Homogeneous sets", "After breaking", "After expansion"
UNTESTED = -2

_DECIDERS = {
    Reason.BALL: "a sphere",
    Reason.CAPSULE: "a sphere's linear expansion",
    Reason.SECOND_SYSTEM: "a sphere of the second system",
    Reason.OVERLAP: "the fallback, as spheres of different classes hold it",
    Reason.OUTSIDE: "the fallback, as no sphere holds it",
}


@dataclass(frozen=True)
class Scene:
    """A run without HBA has only its rows and their outcomes."""

    result: Result
    planes: Projections
    builder: Builder | None

    @classmethod
    def of(cls, result: Result) -> "Scene":
        rows, atlas = Sample.of(result.table).labelled(), result.description.find(Atlas)
        builder = Builder(atlas, result.table) if atlas else None
        encoder = builder.space.encoder if builder else Encoder.of(rows)
        return cls(result, Projections(encoder, drawn_part(rows)), builder)

    def ready(self) -> "Scene":
        """With the slow parts done, so that the window's thread finds them cached."""
        if self.builder:
            _ = self.objective, self.base_answers
        _ = self.outcomes, self.planes.encoded
        return self

    @cached_property
    def objective(self) -> Objective:
        assert self.builder
        return Objective(self.builder.atlas.trials, self.result.table, self.builder.atlas.rules)

    @cached_property
    def outcomes(self) -> Ints:
        """For each drawn row: its tested decision; or the final model's, if a file was tested."""
        result, decisions = self.result, np.full(len(self.result.table), UNTESTED)
        if result.tested is result.table:
            decisions[result.predictions.rows[::-1]] = result.predictions.decisions[::-1]
        else:
            decisions[Sample.of(result.table).classes >= 0] = result.training_decisions
        return decisions[self.planes.sample.rows]

    @cached_property
    def base_answers(self) -> Ints:
        assert self.builder
        answers, atlas = np.full(len(self.result.table), UNTESTED), self.builder.atlas
        for trial in atlas.trials:
            answers[trial.rows] = trial.answers
        answers[atlas.covering.rows] = atlas.covering.answers
        return answers[self.planes.sample.rows]

    @cached_property
    def _first_covering(self) -> Spheres:
        assert self.builder
        atlas = self.builder.atlas
        return first_covering(self.builder.ground.take(atlas.covering.members), atlas.rules)

    def system(self, phase: int, thresholds: Thresholds) -> System:
        assert self.builder
        atlas = self.builder.atlas
        candidates, rules = atlas.covering.candidates, atlas.rules
        if phase == len(PHASES) - 1:
            return self.builder.system(thresholds)
        if phase == 1:
            return System(self._first_covering)
        betas = thresholds if phase == 3 else Thresholds()
        kept = candidates.kept(betas, rules.positive) & (phase > 0)
        return System(candidates.spheres.take(kept), rules.published)

    def in_deviations(self, system: System) -> tuple[Spheres, Floats | None]:
        """The spheres, and how far they slide, in the units of the encoded rows."""
        assert self.builder
        spheres, unit = system.spheres, self.builder.space.unit
        scaled = replace(spheres, centres=spheres.centres * unit, radii=spheres.radii * unit)
        return scaled, None if system.slides is None else system.slides * unit

    def explain(self, place: int, system: System | None) -> tuple[str, int]:
        """What decided a drawn row, and the sphere in `system` that holds it, if one does."""
        result, sample = self.result, self.planes.sample.take(np.array([place]))
        row, outcome = sample.rows[0], self.outcomes[place]
        text = f"Row {row + 1} is {result.labels[sample.classes[0]]}."
        if outcome != UNTESTED:
            verb = (
                "left unclassified"
                if outcome == UNCLASSIFIED
                else f"called {result.labels[outcome]}"
            )
            entries = np.flatnonzero(result.predictions.rows == row)
            if result.tested is not result.table:
                text += f" By the model from all rows it is {verb}."
            elif self.builder:
                decider = _DECIDERS[Reason(result.predictions.extras[REASON][entries[0]])]
                text += f" When tested, it was {verb} by {decider}."
            else:
                text += f" When tested, it was {verb}."
        if not self.builder or system is None:
            return text, -1
        (sphere,), (reason,) = system.decide(self.builder.space.points(sample))
        here = f"sphere {sphere + 1}" if sphere >= 0 else _DECIDERS[Reason(reason)]
        return f"{text} In this picture it falls to {here}.", int(sphere)
