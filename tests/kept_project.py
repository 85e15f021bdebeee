"""The project of format version 2 that every later release must open.

Run this file from the top folder to write it anew, but only for a new format version.
"""

import json
from pathlib import Path

from fitbench.engine.data.files import read_table
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.project import Project, save_project
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.catalogue import STUDIES
from fitbench.engine.studies.experiment.design import DataSet, Experiment
from fitbench.engine.studies.experiment.running import run_experiment
from fitbench.engine.workers import Threads

KEPT = Path(__file__).parent / "projects" / "version-2.fitbench"
TWO_FOLDS = {"kind": "cross-validation", "folds": 2}
COSTS = {"fp": 1, "fn": 4, "uc": 0.8, "aware": True}
LEARNED_FILTERS = [{"kind": kind} for kind in ("fill", "standardise", "discretise", "top")]
STEPS = [
    {"learner": {"kind": "forest", "trees": 3}},
    {"learner": {"kind": "svm", "kernel": "linear"}, "sampler": {"kind": "smote"}},
    {"learner": "logistic", "costs": COSTS, "preparation": {"filters": LEARNED_FILTERS}},
    {"choosing": {"tune": "cross-validation", "select": "cfs"}, "sampler": {"kind": "asmo"}},
    {"hba": {"preset": "balanced"}, "costs": COSTS},
    {"hba": {"preset": "published"}, "costs": COSTS},
    {"learner": "naive-bayes", "threshold": {"sensitivity": 0.9}, "subgroup": "vacation"},
]


def runs():
    """Every learner, every step around one, and every study."""
    labor, helpdesk = read_table("datasets/labor.arff"), read_table("datasets/helpdesk.arff")
    plain = [{"learner": kind} for kind in LEARNERS if kind not in ("forest", "multinomial-bayes")]
    results = [run(labor, Recipe.checked(**each, test=TWO_FOLDS)) for each in (*plain, *STEPS)]
    results.append(run(helpdesk, Recipe(learner="multinomial-bayes", test=TWO_FOLDS)))
    for study in (each() for each in STUDIES.values()):
        result = next(each for each in results if not study.refusal(each))
        result.studies[study.key(result)] = study.run(result)
    return tuple(results)


def keep_a_project():
    results = runs()
    recipes = tuple(Recipe(learner=kind, test=TWO_FOLDS) for kind in ("tree", "majority"))
    experiment = Experiment((DataSet("iris", "iris"), DataSet("vote", "vote")), recipes)
    run_experiment(experiment, Threads(1))
    first = results[0]
    save_project(Project(first.source, first.table, first.recipe, results, (experiment,)), KEPT)
    expected = [[each.scores.correct, sorted(each.studies)] for each in results]
    KEPT.with_suffix(".json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    keep_a_project()
