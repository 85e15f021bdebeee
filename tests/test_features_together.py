"""Ordinary commands in which two features meet."""

import json

import numpy as np
import pytest

from fitbench.engine.cli.main import main
from fitbench.engine.project import open_project

QUICK = "--learner", "naive-bayes", "--folds", "3"


def visits(path, first=0, blank=3):
    """Three visits of each of 40 patients, whose class is noise."""
    random, lines = np.random.default_rng(first), ["patient_id,height,outcome"]
    for patient in range(first, first + 40):
        height, outcome = random.normal(170, 9), random.choice(["no", "yes"])
        lines += [f"P{patient},{height + random.normal(0, 0.01):.3f},{outcome}" for _ in range(3)]
    lines[blank] = f"P{first},NA,no"
    path.write_text("\n".join(lines))
    return path


@pytest.fixture
def three_classes(tmp_path):
    labels = ["x"] * 42 + ["y"] * 39 + ["z"] * 6
    rows = (f"{np.sin(row):.4f},{label}" for row, label in enumerate(labels))
    path = tmp_path / "three.csv"
    path.write_text("\n".join(["a,class", *rows]))
    return path


@pytest.fixture
def command(capsys):
    def call(*arguments):
        assert main([*map(str, arguments), "--jobs", "1"]) == 0
        return capsys.readouterr().out

    return call


def test_removing_the_patients_id_keeps_their_visits_together(command, tmp_path):
    path = visits(tmp_path / "visits.csv")
    plain, removed = (
        json.loads(command("run", path, "--weka", scheme, "--folds", 3, "--format", "json"))
        for scheme in ("NaiveBayes", 'FilteredClassifier -F "Remove -R 1" -W NaiveBayes')
    )
    assert removed["roc_area"] == plain["roc_area"]
    assert any("stays on one side" in note for note in removed["notes"])


def test_a_test_files_notes_name_it(command, tmp_path):
    training, later = visits(tmp_path / "visits.csv"), visits(tmp_path / "later.csv", 100, 2)
    report = command("run", training, "--learner", "naive-bayes", "--test", later)
    assert "- In “height”, read “NA” as missing (line 4)" in report
    assert "- later: In “height”, read “NA” as missing (line 3)" in report


def test_two_costs_say_which_mistakes_they_leave_free(command, three_classes, tmp_path):
    note = "mistaking one other class for another costs nothing"
    assert note in command("run", three_classes, *QUICK, "--costs", "1,10")
    assert note not in command("run", visits(tmp_path / "visits.csv"), *QUICK, "--costs", "1,10")


@pytest.mark.parametrize("sampler", ["under", "over", "reweight"])
def test_thinning_one_of_two_large_classes_is_noted(command, three_classes, sampler):
    report = " ".join(command("run", three_classes, *QUICK, "--resample", sampler).split())
    assert ("“y” now far outweighs “x”" in report) == (sampler == "under")


def test_saving_a_run_keeps_the_projects_experiment(command, three_classes, tmp_path, capsys):
    saved = tmp_path / "work.fitbench"
    table = command("experiment", three_classes, *QUICK, "--repeats", 1, "--save", saved)
    assert main(["report", str(saved)]) == 1
    assert f"fitbench experiment {saved}" in capsys.readouterr().err
    command("run", visits(tmp_path / "visits.csv"), *QUICK, "--save", saved)
    assert len(open_project(saved).runs) == 1
    assert command("experiment", saved) == table
