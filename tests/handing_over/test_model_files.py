import json
import random
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from clinic import KEPT, clinic, clinic_rows, trained, written

from fitbench.datasets import dataset
from fitbench.engine.cli.main import main
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.filters.edits import Edit
from fitbench.engine.learners.unranked_forest import unranked
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.predict import predict_file
from fitbench.engine.project.model_file import ExportedModel, open_model, save_model
from fitbench.engine.project.walking import rebuilt, tag_of
from fitbench.engine.recipe import Recipe
from fitbench.engine.runner import run

ROWS = 101  # a prime, so that an array with an entry for each row stands out
QUICK = {"forest": {"trees": 3}}
WITH_ROWS = {"knn", "one-class", "rbf svm", "blend", "hba", "published hba"}
SCORE_ALL = """
import sys, numpy, pathlib
from fitbench.engine.project.model_file import open_model
folder = pathlib.Path(sys.argv[1])
for path in folder.glob("*.fitmodel"):
    answers = open_model(path).predict_file(folder / "new.csv").prediction
    numpy.save(path.with_suffix(".npy"), numpy.column_stack([answers.shares, answers.decisions]))
"""


@pytest.fixture(scope="module")
def handed(tmp_path_factory):
    """A folder with a model file of every learner and wrapper, and the runs by name."""
    folder = tmp_path_factory.mktemp("models")
    source = clinic(folder, ROWS + 2)
    written(clinic_rows(40, 2), folder / "new.csv")
    edits = [Edit.of(source, 0), Edit.of(source, 1, "remark", "Telltale correction")]
    dropped = {"kind": "remove-rows", "name": "patient_id", "test": "=", "value": "Telltale1-2"}
    recipes = {kind: {"learner": {"kind": kind} | QUICK.get(kind, {})} for kind in LEARNERS}
    recipes["multinomial-bayes"]["filters"] = [
        {"kind": "keep", "names": ["weight", "crp", "patient_id"]},
        {"kind": "fill"},
    ]
    recipes |= {
        "linear svm": {"learner": {"kind": "svm", "kernel": "linear"}},
        "rbf svm": {"learner": {"kind": "svm", "kernel": "rbf"}},
        "blend": {"learner": {"kind": "vote", "members": [{"kind": "tree"}, {"kind": "knn"}]}},
        "hba": {"hba": {}},
        "published hba": {"hba": {"preset": "published"}},
        "rebalanced": {"sampler": {"kind": "smote"}, "costs": {"fn": 4, "aware": True}},
    }
    runs = {}
    for name, settings in recipes.items():
        filters = [dropped, *settings.pop("filters", [])]
        runs[name] = trained(source, filters=filters, edits=edits, **settings)
        save_model(ExportedModel.of(runs[name]), folder / f"{name}.fitmodel")
    return folder, runs


def contents(path):
    with ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        return archive.read("model.json").decode(), [np.load(archive.open(x)) for x in names]


def test_every_model_file_gives_its_runs_answers_in_a_new_process(handed):
    folder, runs = handed
    subprocess.run([sys.executable, "-c", SCORE_ALL, folder], check=True)
    for name, result in runs.items():
        own = predict_file(result, folder / "new.csv").prediction
        expected = np.column_stack([own.shares, own.decisions])
        assert np.allclose(np.load(folder / f"{name}.npy"), expected, rtol=0, atol=1e-12), name


def test_no_training_data_rides_along_unannounced(handed):
    folder, runs = handed
    table = runs["tree"].table
    assert len(table) == ROWS
    weights = table.values[:, table.index_of("weight")]
    weights = weights[~np.isnan(weights)]
    telltales = np.append(weights, (weights - weights.mean()) / weights.std())
    for name in runs:
        index, arrays = contents(folder / f"{name}.fitmodel")
        assert "telltale" not in index.lower() and folder.name not in index, name
        caution = open_model(folder / f"{name}.fitmodel").caution
        if name in WITH_ROWS:
            assert "training row" in caution, name
        if caution:
            assert name in {*WITH_ROWS, "svm", "vote", "stacking", "auto"}, name
            continue
        for array in arrays:
            found = np.isclose(array.reshape(-1, 1), telltales, rtol=1e-12, atol=0).any(axis=0)
            assert found.sum() < 12, name  # a threshold may be one row's value
            assert array.shape[:1] != (ROWS,) or name in ("forest", "boosted-trees", "auto"), name
        assert sum(f"{weight:.6f}" in index for weight in weights) < 30, name


def test_hba_keeps_its_centres_but_not_its_pictures(handed):
    for name in "hba", "published hba":
        index, _ = contents(handed[0] / f"{name}.fitmodel")
        tags = {each["type"] for each in json.loads(index)["objects"]}
        assert not tags & {"hba-covering", "hba-trial", "regions", "tree-trace"}


def test_a_forest_answers_alike_without_its_lists_of_values():
    source = read_table(dataset("diabetes"))
    rows = Sample.of(source)
    forest = Recipe(learner={"kind": "forest", "trees": 5}).fit(rows.take(np.arange(400))).fitted
    assert np.array_equal(unranked(forest).shares(rows), forest.shares(rows))


def test_words_are_announced_and_the_texts_stay_behind(tmp_path):
    source = read_table(dataset("helpdesk"))
    result = run(source, Recipe(learner={"kind": "logistic"}, test={"kind": "training"}))
    save_model(ExportedModel.of(result), tmp_path / "a.fitmodel")
    exported, index = open_model(tmp_path / "a.fitmodel"), contents(tmp_path / "a.fitmodel")[0]
    assert "words of the training texts" in exported.caution
    texts = max((each.labels for each in source.attributes), key=len)
    assert not any(text in index for text in texts)
    decisions = exported.predict_file(dataset("helpdesk")).prediction.decisions
    assert np.array_equal(decisions, result.training_decisions)


def test_new_files_are_read_as_the_project_reads_them(handed, tmp_path):
    folder, runs = handed
    rows = [row | {"oxygen": "91", "born": "23/04/31"} for row in clinic_rows(5, 3)]
    unneeded = "patient_id", "remark", "state"
    rows = [{name: text for name, text in row.items() if name not in unneeded} for row in rows]
    exported, path = open_model(folder / "logistic.fitmodel"), written(rows, tmp_path / "new.csv")
    own, other = predict_file(runs["logistic"], path), exported.predict_file(path)
    assert np.array_equal(own.prediction.shares, other.prediction.shares)
    assert own.notes == other.notes
    with pytest.raises(InputError, match=r"lacks .*“height”.*which the training data has"):
        exported.predict_file(written([{"weight": 1, "crp": 2}], path))


def test_the_kept_file_still_gives_its_answers(tmp_path):
    expected = json.loads(KEPT.with_suffix(".fitmodel.json").read_text())
    answers = open_model(KEPT).predict_file(written(expected["rows"], tmp_path / "new.csv"))
    assert np.allclose(answers.prediction.shares, expected["shares"])
    assert answers.prediction.decisions.tolist() == expected["decisions"]


def test_a_damaged_file_is_refused_or_unharmed(handed, tmp_path):
    whole, path, chance = KEPT.read_bytes(), tmp_path / "a.fitmodel", random.Random(1)
    expected = open_model(KEPT).predict_file(handed[0] / "new.csv").prediction.shares
    for trial in range(30):
        damaged = bytearray(whole[: chance.randrange(len(whole))] if trial < 3 else whole)
        damaged[chance.randrange(len(damaged))] ^= 1 << chance.randrange(8)
        path.write_bytes(damaged)
        try:
            exported = open_model(path)
        except InputError as error:
            assert "damaged, or is not a Fitbench model" in str(error)
        else:
            answers = exported.predict_file(handed[0] / "new.csv").prediction
            assert np.array_equal(answers.shares, expected)


@pytest.mark.parametrize(
    ("tag", "damage"),
    [
        ("tree", lambda tree: {"firsts": tree.firsts * 1000}),
        ("tree", lambda tree: {"tests": tree.tests + 90, "attributes": tree.attributes * 50}),
        ("tree", lambda tree: {"decided_shares": np.ones((1, 1))}),
        ("forest", lambda forest: {"children": -forest.children}),
        ("forest", lambda forest: {"children": forest.children[::-1].copy()}),
        ("logistic", lambda model: {"weights": model.weights[1:]}),
        ("logistic", lambda model: {"weights": model.weights * np.nan}),
        ("roles", lambda roles: {"class_index": 99}),
        ("model-card", lambda card: {"labels": card.labels[1:]}),
    ],
)
def test_parts_that_do_not_fit_together_are_refused(handed, tmp_path, tag, damage):
    def change(part):
        return replace(part, **damage(part)) if tag_of(part) == tag else part

    save_model(rebuilt(open_model(KEPT), change), tmp_path / "a.fitmodel")
    with pytest.raises(InputError, match="damaged"):
        open_model(tmp_path / "a.fitmodel").predict_file(handed[0] / "new.csv")


def test_the_command_line_exports_and_predicts(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["run", "iris", "--learner", "knn", "--save", "a.fitbench"]) == 0
    capsys.readouterr()
    assert main(["export", "a.fitbench", "--output", "a.fitmodel"]) == 0
    assert "k-NN answers from the training rows" in capsys.readouterr().err
    assert main(["predict", "a.fitmodel", "iris"]) == main(["predict", "a.fitbench", "iris"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == 302 and lines[:151] == lines[151:]
    for name, reason in ("a.html", "only a tree, rules or logistic"), ("a.csv", "End the name"):
        assert main(["export", "a.fitbench", "--output", name]) == 1
        assert reason in capsys.readouterr().err and not Path(name).exists()


def test_a_run_of_a_version_1_project_is_fitted_again(tmp_path):
    project, path = str(KEPT.with_suffix(".fitbench")), tmp_path / "a.fitmodel"
    assert main(["export", project, "--output", str(path)]) == 0
    assert len(open_model(path).predict_file(dataset("labor")).table) == 57
