import csv
import json
import subprocess
import sys

import pytest

from fitbench.datasets import dataset
from fitbench.engine.cli.main import main

IRIS = str(dataset("iris"))


@pytest.fixture
def as_json(capsys):
    def call(*arguments):
        assert main([*map(str, arguments), "--format", "json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return call


def test_the_installed_command_prints_the_slides_table_without_loading_qt():
    code = "from fitbench.gui.entry import main; main()"
    command = [sys.executable, "-X", "importtime", "-c", code, "run", IRIS]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "Correctly Classified Instances         144               96      %" in done.stdout
    assert "Relative absolute error                  7.8705 %" in done.stdout
    assert (
        "Weighted Avg.    0.960    0.020    0.960      0.960    0.960      0.940    0.968     0.924"
        in done.stdout
    )
    assert "  a  b  c   <-- classified as\n 49  1  0 |  a = Iris-setosa\n" in done.stdout
    assert "PySide6" not in done.stderr


def test_run_gives_one_object_per_file(as_json):
    iris, lenses = as_json("run", IRIS, dataset("contact-lenses"))
    assert (iris["correct"], iris["rows"], iris["leaves"], iris["size"]) == (144, 150, 5, 9)
    assert lenses["confusion"] == [[5, 0, 0], [0, 3, 1], [1, 2, 12]]
    assert iris["model"].startswith("petalwidth <= 0.6: Iris-setosa (50.0)\n")
    assert set(iris["seconds"]) == {"load", "evaluate"}


@pytest.mark.parametrize(
    ("options", "rows", "correct"),
    [
        (["--split", "66"], 51, 49),
        (["--on-training"], 150, 147),
        (["--test", IRIS], 150, 147),
        (
            ["--set", "confidence=0.1", "--set", "min_leaf=5", "--set", "subtree_raising=false"],
            150,
            143,
        ),
        (["--learner", "majority", "--folds", "5", "--repeats", "2"], 300, 100),
    ],
)
def test_ways_to_test(as_json, options, rows, correct):
    (report,) = as_json("run", IRIS, *options)
    assert (report["rows"], report["correct"]) == (rows, correct)


def test_class_and_ignore(as_json):
    (report,) = as_json("run", dataset("weather.nominal"), "--class", "windy", "--ignore", "play")
    assert report["classes"] == ["TRUE", "FALSE"]
    assert "play" not in report["model"]


def test_a_stored_recipe_repeats_the_run(as_json, tmp_path):
    (first,) = as_json("run", IRIS, "--set", "pruning=mdl", "--seed", "7", "--folds", "4")
    (tmp_path / "recipe.json").write_text(json.dumps(first["recipe"]))
    (second,) = as_json("run", IRIS, "--recipe", tmp_path / "recipe.json")
    assert {**first, "seconds": 0} == {**second, "seconds": 0}


def test_describe(as_json):
    (table,) = as_json("describe", dataset("labor"))
    assert (table["rows"], table["weight"], table["class"]) == (57, 57, "class")
    duration = table["attributes"][0]
    assert [duration[key] for key in ("type", "missing", "min", "max")] == ["numeric", 1, 1, 3]
    assert table["attributes"][-1]["labels"] == ["bad", "good"]


def test_a_csv_report_keeps_labels_as_text_and_numbers_as_numbers(tmp_path):
    data, report = tmp_path / "data.arff", tmp_path / "report.csv"
    rows = "=1+1\nÉlan\n" * 2
    data.write_text(f"@relation r\n@attribute c {{=1+1,Élan}}\n@data\n{rows}", "utf-8")
    assert main(["run", str(data), "--leave-one-out", "--format=csv", f"--output={report}"]) == 0
    cells = {cell for row in csv.reader(report.read_text("utf-8-sig").splitlines()) for cell in row}
    assert {"'=1+1", "Élan", "-1"} <= cells
    assert "=1+1" not in cells


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.arff"], "nowhere.arff"),
        ([IRIS, "--folds", "200"], "200 folds need"),
        ([IRIS, "--folds", "1"], "folds cannot be '1'"),
        ([IRIS, "--set", "depth"], "KEY=VALUE"),
        ([IRIS, "--set", "colour=red"], "no setting “colour”"),
        ([IRIS, "--class", "petal"], "no attribute “petal”"),
        ([IRIS, "--class", "petalwidth"], "continuous"),
        ([IRIS, "--recipe", IRIS], "not a recipe"),
        ([IRIS, "--output", IRIS], "overwrite the data"),
        ([IRIS, "--output", "no/such/folder.txt"], "Cannot write"),
    ],
)
def test_bad_input_gets_a_plain_message(capsys, arguments, message):
    assert main(["run", *arguments]) == 1
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out
