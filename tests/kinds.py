"""A project with one of every kind of run."""

from fitbench.datasets import dataset
from fitbench.engine.data.files import read_table
from fitbench.engine.learners import LEARNERS
from fitbench.engine.learners.search_space import axes_of
from fitbench.engine.meta.sampling import SAMPLERS
from fitbench.engine.project import Project
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.fitting_graph import fitting_graph
from fitbench.engine.studies.learning_curve import learning_curve
from fitbench.engine.studies.permutation_test import permutation_scores
from fitbench.engine.studies.pruning import compare_pruning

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
        *({"learner": {"kind": kind}} for kind in LEARNERS),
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
    first.studies["fitting max_nodes"] = fitting_graph(first, axes_of(first.recipe.learner)[0])
    first.studies.update(
        learning=learning_curve(first),
        luck=permutation_scores(first, 3),
        pruning=compare_pruning(first),
    )
    return Project(source, first.table, first.recipe, tuple(runs))
