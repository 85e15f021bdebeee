"""What is kept of one set of training rows, and of the rows that try it out."""

from dataclasses import dataclass

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.model import Model
from fitbench.engine.meta.hba.candidates import Candidates, EncodedRows, Policy, find_candidates
from fitbench.engine.meta.hba.space import Space

MOST_ROWS = 5_000  # that spheres are built from, and that thresholds are tried on


@stored("hba-covering")
@dataclass(frozen=True)
class Covering:
    rows: Ints  # in the table
    answers: Ints  # the base learner's
    members: Ints  # the positions in `rows` that spheres are built from
    unit: float
    candidates: Candidates

    @classmethod
    def of(cls, base: Model, sample: Sample, rules: Policy, seed: int) -> "Covering":
        members = stratified_sample(sample.classes, MOST_ROWS, seed)
        space, answers = Space.of(sample, members), base.predict(sample).decisions
        everyone = ground(space, sample, answers)
        candidates = find_candidates(everyone.take(members), everyone, rules)
        return cls(sample.rows, answers, members, space.unit, candidates)

    def space(self, table: Table) -> Space:
        return Space(Encoder.of(Sample(table, self.rows)), self.unit)


@stored("hba-trial")
@dataclass(frozen=True)
class Trial:
    """Calibration rows, which neither the covering nor its base learner has seen."""

    covering: Covering
    rows: Ints  # in the table
    answers: Ints  # the base learner's
    fallback: Ints  # the action for a row that no sphere decides


def ground(space: Space, sample: Sample, answers: Ints) -> EncodedRows:
    return EncodedRows(sample.rows, space.points(sample), sample.classes, answers)
