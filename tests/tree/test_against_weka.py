import json
from pathlib import Path

import pytest

from fitbench.datasets import dataset
from fitbench.engine.data.files import read_table
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run

# Weka 3.9.7's size, leaves, rows right, kappa and RMSE, for each of the settings.
WEKA = json.loads(Path(__file__).with_name("weka.json").read_bytes())
SETTINGS = [{}, {"pruning": "none"}, {"subtree_raising": False, "confidence": 0.1, "min_leaf": 5}]


@pytest.mark.parametrize("name", WEKA)
def test_the_bundled_sets_give_wekas_figures(name):
    table = read_table(dataset(name))
    for settings, expected in zip(SETTINGS, WEKA[name], strict=True):
        result = run(table, Recipe(learner=DecisionTree(**settings)))
        tree, scores = result.tree, result.scores
        found = [tree.size, tree.leaves, scores.correct, scores.kappa, scores.rmse]
        assert found == pytest.approx(expected, abs=1e-7)
