"""What a run keeps of how its HBA came about."""

from dataclasses import dataclass

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.stored import stored
from fitbench.engine.learners.model import Detail
from fitbench.engine.meta.hba.candidates import Problem
from fitbench.engine.meta.hba.covering import CalibrationFold, Covering
from fitbench.engine.meta.hba.thresholds import Thresholds


@stored("hba-atlas", problem="rules", folds="trials")
@dataclass(frozen=True)
class HbaTrace(Detail):
    """A fitted HBA as plain data. With the table, it gives the spheres for any thresholds."""

    problem: Problem
    linear: bool
    covering: Covering
    folds: tuple[CalibrationFold, ...]
    thresholds: Thresholds
    history: Floats  # generations × best and median fitness; empty if set by hand
    contributions: Floats | None = None  # out of fold: `covering.rows` × base, pull, hold × classes

    @property
    def spheres_decide(self) -> bool:
        """True of `published`, and of `balanced` as projects of format version 1 hold it."""
        return self.folds[0].shares is None
