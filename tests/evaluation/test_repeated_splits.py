import json

import numpy as np
import pytest

from fitbench.datasets import dataset
from fitbench.engine.cli.main import main
from fitbench.engine.data.evaluation_methods import PercentageSplit
from fitbench.engine.data.files import read_table
from fitbench.engine.metrics.measures import ACCURACY
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.headline import headline
from fitbench.engine.reports.text import text_report
from fitbench.engine.runner import run
from fitbench.engine.studies.comparison import compare
from fitbench.engine.studies.intervals import accuracy_interval, wilson

IRIS = read_table(dataset("iris"))


def split(repeats, seed=1, learner="tree"):
    return run(IRIS, Recipe(learner=learner, test=PercentageSplit(repeats=repeats), seed=seed))


def test_each_repeat_is_the_single_split_of_the_next_seed(capsys):
    trees = [split(1, seed).scores.accuracy for seed in (1, 2, 3)]
    assert main(["run", "iris", "--split", "66", "--repeats", "3", "--format", "json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert record["accuracy_by_split"] == trees
    result = split(3)
    mean, deviation = 100 * np.mean(trees), 100 * np.std(trees, ddof=1)
    assert f"{mean:.2f} {deviation:.2f}" in " ".join(text_report(result).split())
    assert f"SD {deviation:.1f} over 3 splits" in headline(result)[0].detail
    assert record["accuracy_sd"] == pytest.approx(np.std(record["accuracy_by_split"], ddof=1))


def test_repeats_never_count_as_new_rows():
    result = split(50)
    low, high = accuracy_interval(result)
    independent = wilson(result.scores.accuracy, len(IRIS) / 2)
    assert low < independent.low and high > independent.high


def test_the_t_test_is_corrected_by_tested_over_training_rows():
    tree, stump = split(10), split(10, learner="stump")
    reference, rival, _ = compare({tree: "A", stump: "B"}, tree, ACCURACY).entries
    differences = rival.values - reference.values
    error = np.sqrt((1 / 10 + 51 / 99) * differences.var(ddof=1))
    assert rival.t == pytest.approx(differences.mean() / error)
