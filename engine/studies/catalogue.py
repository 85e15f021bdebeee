"""The studies on offer. To add one, write its file and name its class here."""

from fitbench.engine.studies.base import Study
from fitbench.engine.studies.explain.importance import Importance
from fitbench.engine.studies.explain.odds import OddsRatios
from fitbench.engine.studies.fitting_graph import FittingGraph
from fitbench.engine.studies.hba_table import HbaTable
from fitbench.engine.studies.learning_curve import LearningCurve
from fitbench.engine.studies.permutation_test import PermutationTest
from fitbench.engine.studies.pruning import PruningComparison

_OFFERED: tuple[type[Study], ...] = (
    FittingGraph,
    LearningCurve,
    PermutationTest,
    PruningComparison,
    HbaTable,
    Importance,
    OddsRatios,
)

STUDIES = {study.name: study for study in _OFFERED}
"""Each study by the name that `fitbench study` takes."""
