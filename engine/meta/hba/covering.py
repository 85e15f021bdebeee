"""What is kept of one set of training rows, and of the rows that try it out."""

from dataclasses import dataclass, replace

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.model import Model
from fitbench.engine.meta.hba.axes import even_sample, learn_axis_weights
from fitbench.engine.meta.hba.candidates import Candidates, EncodedRows, Problem, find_candidates
from fitbench.engine.meta.hba.space import SphereSpace

MOST_ROWS = 5_000  # that spheres are built from, and that thresholds are tried on


@stored("hba-covering")
@dataclass(frozen=True)
class Covering:
    """The candidate spheres of one set of training rows, and the space that they lie in."""

    rows: Ints  # in the table
    answers: Ints  # the base learner's
    members: Ints  # the positions in `rows` that spheres are built from
    unit: float
    candidates: Candidates
    axis_weights: Floats | None = None

    @classmethod
    def of(cls, base: Model, sample: Sample, problem: Problem, seed: int) -> "Covering":
        """Cover the patterns that the base model finds in its labelled training rows."""
        space = SphereSpace(Encoder.of(sample))
        if problem.published:
            members = stratified_sample(sample.classes, MOST_ROWS, seed)
        else:
            members = even_sample(sample.classes, MOST_ROWS, seed)
            space = replace(space, axis_weights=learn_axis_weights(space, sample, seed))
        space = space.with_unit_of(sample.take(members))
        answers = base.predict(sample).decisions
        everyone = EncodedRows.of(space, sample, answers)
        candidates = find_candidates(everyone.take(members), everyone, problem)
        return cls(sample.rows, answers, members, space.unit, candidates, space.axis_weights)

    def space(self, table: Table) -> SphereSpace:
        """The spheres' space, from the table that holds `rows`."""
        return SphereSpace(Encoder.of(Sample(table, self.rows)), self.unit, self.axis_weights)


@stored("hba-trial")
@dataclass(frozen=True)
class CalibrationFold:
    """Calibration rows, which neither the covering nor its base learner has seen."""

    covering: Covering
    rows: Ints  # in the table
    answers: Ints  # the base learner's
    fallback: Ints  # each row's action without spheres
    shares: Floats | None = None  # the base learner's probabilities, if spheres are evidence
