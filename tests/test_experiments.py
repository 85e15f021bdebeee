"""Experiments over many data sets: the statistics, the command line, and going on after a stop."""

import json
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import friedmanchisquare, rankdata, wilcoxon

from fitbench.datasets import dataset
from fitbench.engine.cli.main import main
from fitbench.engine.data.files import read_table
from fitbench.engine.metrics.measures import ACCURACY
from fitbench.engine.metrics.ranks import Ranking
from fitbench.engine.project import open_project
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run
from fitbench.engine.studies.comparison import compare
from fitbench.engine.studies.experiment import running
from fitbench.engine.studies.experiment.design import DataSet, Experiment

LEARNERS = ["--learner", "tree", "--learner", "naive-bayes", "--learner", "majority"]
QUICK = ["--folds", "3", "--repeats", "2"]


def experiment(capsys, *words, status=0):
    assert main(["experiment", *map(str, words), "--format", "json"]) == status
    return json.loads(capsys.readouterr().out)


@given(st.integers(0, 10**6))
def test_the_statistics_are_scipys(seed):
    means = np.random.default_rng(seed).integers(6, size=(7, 4)) + np.arange(4.0)
    ranking = Ranking.of(means, is_corrected=False)
    assert ranking.friedman_p == pytest.approx(friedmanchisquare(*means.T).pvalue)
    assert ranking.mean_ranks == pytest.approx(rankdata(-means, axis=1).mean(axis=0))
    assert ranking.pair_p[0, 3] == pytest.approx(wilcoxon(means[:, 0], means[:, 3]).pvalue)


def test_only_methods_that_cannot_be_told_apart_are_joined():
    noise = np.random.default_rng(0).normal(size=(15, 4))
    (first, second) = Ranking.of(noise + np.array([20, 20, 0, 0])).groups()
    assert (set(first), set(second)) == ({0, 1}, {2, 3})


def test_a_cell_is_an_ordinary_runs_score(capsys):
    found = experiment(capsys, "iris", "glass", *LEARNERS, *QUICK)
    test = {"kind": "cross-validation", "folds": 3, "repeats": 2}
    iris = run(read_table(dataset("iris")), Recipe(test=test))
    assert found["recipes"] == ["Tree", "Naive Bayes", "Majority class"]
    assert found["mean"][0][0] == pytest.approx(100 * iris.scores.accuracy)
    assert found["verdict"][0] == ["same", "same", "worse"]
    assert found["mean_rank"][2] == 3 and found["failures"] == []
    assert experiment(capsys, "iris", "glass", *LEARNERS, *QUICK, "--jobs", "1") == found


def test_by_default_it_is_ten_repeats_of_ten_folds_and_set_changes_the_last_recipe(capsys):
    words = "weather.nominal", "--learner", "majority", "--learner", "tree", "--set", "pruning=mdl"
    assert main(["experiment", *words]) == 0
    text = capsys.readouterr().out
    assert "10 × 10-fold" in text and "Tree, MDL" in text


def test_a_file_or_recipe_that_fails_is_named_and_skipped(capsys, tmp_path):
    shutil.copy(dataset("iris"), tmp_path)
    (tmp_path / "broken.arff").write_text("@relation r\n@attribute x what\n")
    words = tmp_path, "vote", "--learner", "majority", "--learner", "multinomial-bayes"
    found = experiment(capsys, *words, *QUICK, status=1)
    assert [row.count(None) for row in found["mean"]] == [2, 0, 1]
    assert found["failures"][0].startswith("broken: ") and " on vote: " in found["failures"][1]


def test_it_goes_on_where_it_stopped(capsys, tmp_path, monkeypatch):
    words = "iris", "labor", *LEARNERS, *QUICK
    whole, ran, path = experiment(capsys, *words), [], tmp_path / "kept.fitbench"

    def counting(*arguments):
        ran.append(1)
        if len(ran) == 5:
            raise KeyboardInterrupt
        return run(*arguments)

    monkeypatch.setattr(running, "run", counting)
    with pytest.raises(KeyboardInterrupt):
        main(["experiment", *words, "--save", str(path)])
    assert open_project(path).experiments[0].waiting == 2
    assert experiment(capsys, *words, "--save", path) == whole and len(ran) == 7
    by_area = experiment(capsys, path, "--measure", "roc_area", "--baseline", "3")
    assert by_area["verdict"][0] == ["better", "better", "same"] and len(ran) == 7


def test_a_file_that_changed_has_its_whole_row_run_again(tmp_path):
    shutil.copy(dataset("iris"), path := tmp_path / "data.arff")
    recipes = (Recipe(learner="majority"), Recipe(learner="one-rule"))
    running.run_experiment(design := Experiment((DataSet.at(path),), recipes))
    del design.cells["0 1"]
    shutil.copy(dataset("labor"), path)
    running.run_experiment(design)
    assert design.cell(0, 0).scores["accuracy"].mean() > 60


@pytest.mark.parametrize("kind", ["text", "csv", "html", "latex"])
def test_every_format_has_the_table_and_keeps_names_as_text(kind, capsys, tmp_path):
    shutil.copy(dataset("iris"), path := tmp_path / "=a_b&<i>.arff")
    assert main(["experiment", str(path), "labor", *LEARNERS, *QUICK, "--format", kind]) == 0
    text = capsys.readouterr().out
    name = {"csv": "'=a_b&<i>", "html": "=a_b&amp;&lt;i&gt;", "latex": r"=a\_b\&\textless{}i"}
    assert name.get(kind, "=a_b&<i>") in text and "Friedman" in text and "Holm" in text


def test_a_verdict_against_the_baseline_does_not_depend_on_the_other_runs():
    labor = read_table(dataset("labor"))
    runs = [run(labor, Recipe(learner=kind)) for kind in ("naive-bayes", "tree", "one-rule")]
    alone, among, plain = (
        compare(dict.fromkeys(some, ""), runs[0], ACCURACY, is_corrected).entries
        for some, is_corrected in ((runs[:1], True), (runs, True), (runs, False))
    )
    assert alone[-1].adjusted_p == among[-1].adjusted_p == alone[-1].p
    assert sum(each.adjusted_p for each in among[1:3]) > sum(each.adjusted_p for each in plain[1:3])
