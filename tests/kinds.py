"""A project with one of every kind of run."""

from fitbench.datasets import dataset
from fitbench.engine.data.files import read_table
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.meta.sampling.catalogue import SAMPLERS
from fitbench.engine.project import Project
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.fitting_graph import FittingGraph
from fitbench.engine.studies.learning_curve import LearningCurve
from fitbench.engine.studies.permutation_test import PermutationTest
from fitbench.engine.studies.pruning import PruningComparison

FILTERS = [
    {"kind": "duplicates"},
    {"kind": "fill"},
    {"kind": "discretise"},
    {"kind": "top", "count": 4},
]
TWO = {"kind": "keep", "names": ["duration", "wage-increase-first-year"]}


def every_kind_of_run(path=None):
    source = read_table(path or dataset("labor"))
    kinds = [
        *({"learner": {"kind": kind}} for kind in LEARNERS if kind != "multinomial-bayes"),
        *({"sampler": {"kind": kind}} for kind in SAMPLERS),
        {"hba": {}, "costs": {"fn": 20}, "preparation": {"filters": [TWO]}},
        {"hba": {"preset": "published"}},
        {"costs": {"aware": True, "table": {"bad": [0, 5, 1], "good": [2, 0, 1]}}},
        {"choosing": {"tune": "holdout", "select": "forward", "shortlist": 2}},
        {"preparation": {"filters": FILTERS, "group": "working-hours"}},
        *({"test": {"kind": kind}} for kind in ("split", "training", "leave-one-out")),
        {"test": {"kind": "file", "path": source.reading.path}},
    ]
    runs = [
        run(source, Recipe(**{"test": {"kind": "cross-validation", "folds": 2}} | each))
        for each in kinds
    ]
    first = runs[0]
    for study in FittingGraph(), LearningCurve(), PermutationTest(shuffles=3), PruningComparison():
        first.studies[study.key(first)] = study.run(first)
    return Project(source, first.table, first.recipe, tuple(runs))
