"""The stored format: models that are kept, version 1, and parts that cannot be read."""

import json
import pickle
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from kept_project import KEPT
from tables import table_of

from fitbench.datasets import dataset
from fitbench.engine.cli.main import main
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.predict import predict_file
from fitbench.engine.project import Project, open_project, save_project
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.export import FORMATS
from fitbench.engine.runner import run
from fitbench.engine.studies.permutation_test import PermutationTest

VERSION_1 = Path(__file__).with_name("version-1.fitbench")
IRIS, BREAST = (read_table(dataset(name)) for name in ("iris", "breast-w"))
SPLIT = {"kind": "split"}


def saved(path, *runs):
    save_project(Project(runs[0].source, runs[0].table, Recipe(), runs), path)
    return path


def edited(original, path, edit):
    """A copy of a project, with its index changed in place by `edit`."""
    with ZipFile(original) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    edit(index := json.loads(parts["project.json"]))
    with ZipFile(path, "w") as archive:
        for name, data in (parts | {"project.json": json.dumps(index)}).items():
            archive.writestr(name, data)
    return path


def fields_of(index, tag):
    return [each["fields"] for each in index["objects"] if each["type"] == tag]


@pytest.mark.parametrize("kind", LEARNERS)
def test_a_reopened_run_predicts_without_fitting(kind, tmp_path, monkeypatch):
    recipe = Recipe(learner=kind, preparation={"filters": [{"kind": "fill"}]}, test=SPLIT)
    result = run(BREAST.take(np.arange(60)), recipe)
    (again,) = open_project(saved(tmp_path / "kept.fitbench", result)).runs
    monkeypatch.delattr(Recipe, "assembled")
    answers = predict_file(again, dataset("breast-w")).prediction
    assert np.array_equal(answers.shares, result.model.predict(Sample.of(BREAST)).shares)


def test_a_stump_is_small():
    x = np.random.default_rng(0).normal(size=(20, 5000))
    table = table_of(
        **{f"x{at}": each for at, each in enumerate(x)}, y=np.where(x[0] > x[1], "a", "b")
    )
    result = run(table, Recipe(learner=DecisionTree(max_depth=1), test=SPLIT))
    assert len(pickle.dumps(result.model)) < 10_000


def test_every_version_1_run_predicts():
    for result in open_project(VERSION_1).runs:
        classified = predict_file(result, dataset("labor"))
        is_calibrated_anew = result.recipe.cost_aware or result.recipe.hba
        assert len(classified.prediction.decisions) == 57
        if result.tree and not is_calibrated_anew:
            assert not [note for note in classified.notes if "differs" in note]


def test_the_kept_version_2_project_opens_whole():
    project = open_project(KEPT)
    expected = json.loads(KEPT.with_suffix(".json").read_text("utf-8"))
    assert not project.notes and len(project.experiments[0].cells) == 4
    assert [[each.scores.correct, sorted(each.studies)] for each in project.runs] == expected
    for result in project.runs:
        answers = result.model.predict(Sample.of(result.table))
        assert np.array_equal(answers.decisions, result.training_decisions)
    assert "cannot be read" not in FORMATS["text"](project.runs)


def test_version_1_recipes_keep_the_meaning_that_they_had(tmp_path):
    def edit(index):
        recipe = fields_of(index, "Result")[0]["recipe"]["recipe"]
        recipe["learner"] |= {"max_depth": 1, "omega": 3}  # ignored under C4.5's pruning
        recipe["preparation"]["filters"] = [{"kind": "fill"}, {"kind": "duplicates"}]
        recipe["choosing"]["tuned"] = "mistyped"

    recipe = open_project(edited(VERSION_1, tmp_path / "old.fitbench", edit)).runs[0].recipe
    assert recipe.learner == DecisionTree() and recipe.choosing.tuned is None
    assert [each.kind for each in recipe.preparation.filters] == ["duplicates", "fill"]


def unknown_learner(index):
    fields_of(index, "run")[0]["recipe"]["recipe"]["learner"] = {"kind": "from-the-future"}


def looping_tree(index):
    tree = fields_of(index, "tree")[0]
    tree["firsts"] = tree["widths"]


def lost_array(index):
    fields_of(index, "predictions")[0]["shares"] = {"array": 10_000}


@pytest.mark.parametrize("damage", [unknown_learner, looping_tree, lost_array])
def test_an_unreadable_run_is_skipped_with_a_note_and_kept_by_the_next_save(damage, tmp_path):
    runs = [run(IRIS, Recipe(learner=kind, test=SPLIT)) for kind in ("tree", "majority")]
    path = edited(saved(tmp_path / "a.fitbench", *runs), tmp_path / "b.fitbench", damage)
    for _ in range(2):
        project = open_project(path)
        assert [each.recipe.name for each in project.runs] == ["Majority class"]
        assert "Run 1 of 2 cannot be read" in project.notes[0]
        save_project(project, path)


def test_a_run_that_was_kept_unread_is_whole_once_it_can_be_read(tmp_path):
    def mend(index):
        fields_of(index, "run")[0]["recipe"]["recipe"]["learner"] = {"kind": "tree"}

    result = run(IRIS, Recipe())
    path = edited(saved(tmp_path / "a.fitbench", result), tmp_path / "b.fitbench", unknown_learner)
    save_project(open_project(path), path)
    assert FORMATS["text"](open_project(edited(path, path, mend)).runs) == FORMATS["text"]([result])


def test_a_run_opens_without_its_unreadable_study(tmp_path):
    result = run(IRIS, Recipe(learner="majority"))
    result.studies["shuffled-labels"] = PermutationTest(shuffles=2).run(result)

    def damage(index):
        fields_of(index, "permutation-scores")[0]["unheard_of"] = 1

    path = edited(saved(tmp_path / "a.fitbench", result), tmp_path / "b.fitbench", damage)
    assert "It cannot be read. Run it again." in FORMATS["text"](open_project(path).runs)


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("fitting-graph", "Fitting graph"),
        ("learning-curve", "Learning curve"),
        ("shuffled-labels", "Shuffled labels"),
        ("pruning", "Pruning methods compared"),
    ],
)
def test_the_command_line_runs_each_study_and_reports_include_it(name, title, tmp_path, capsys):
    result = run(IRIS, Recipe(test={"kind": "cross-validation", "folds": 2}))
    path = str(saved(tmp_path / "iris.fitbench", result))
    assert main(["study", path, name, "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["tables"][0]["title"] == title
    assert not open_project(path).runs[0].studies
    assert main(["study", path, name, "--keep"]) == 0
    assert title in capsys.readouterr().out
    for render in FORMATS.values():
        assert title in render(open_project(path).runs)


def test_a_study_that_does_not_apply_says_why(tmp_path, capsys):
    path = str(saved(tmp_path / "iris.fitbench", run(IRIS, Recipe(learner="majority"))))
    assert main(["study", path, "pruning"]) == main(["study", path, "fitting-graph"]) == 1
    assert "Only a decision tree is pruned" in capsys.readouterr().err
