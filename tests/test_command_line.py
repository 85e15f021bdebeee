import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from fitbench.datasets import dataset
from fitbench.engine.cli.commands import run as run_command
from fitbench.engine.cli.main import main
from fitbench.engine.project import open_project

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


def test_a_bundled_name_stands_for_its_file_unless_there_is_such_a_file(
    as_json, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    assert as_json("run", "iris", "--test", "iris")[0]["correct"] == 147
    Path("iris").write_text("x,c\n1,a\n2,b\n")
    assert as_json("describe", "iris")[0]["rows"] == 2


@pytest.mark.parametrize("option", ["--output", "--save"])
@pytest.mark.parametrize("name", ["no/such/folder", "protected", "."])
def test_a_bad_destination_is_found_before_fitting(capsys, tmp_path, monkeypatch, option, name):
    (tmp_path / "protected").touch(0o444)
    monkeypatch.setattr(run_command, "run", lambda *_: pytest.fail("It fitted first."))
    assert main(["run", IRIS, option, str(tmp_path / name)]) == 1
    assert "Cannot write" in capsys.readouterr().err
    assert [each.name for each in tmp_path.iterdir()] == ["protected"]


def fail_on_labor(monkeypatch, error):
    real = run_command.run

    def run(source, *rest):
        if "labor" in source.name:
            raise error
        return real(source, *rest)

    monkeypatch.setattr(run_command, "run", run)


@pytest.mark.parametrize("form", ["text", "csv", "json", "html"])
def test_a_file_that_runs_out_of_memory_costs_the_others_nothing(
    capsys, tmp_path, monkeypatch, form
):
    fail_on_labor(monkeypatch, MemoryError)
    files, project = ["weather.nominal", "labor", "contact-lenses"], str(tmp_path / "p.fitbench")
    assert main(["run", *files, "--save", project, "--format", form]) == 1
    printed = capsys.readouterr()
    assert "labor.arff: there is not enough memory" in printed.err
    assert "weather.nominal" in printed.out and "contact-lenses" in printed.out
    assert len(open_project(project).runs) == 2


def test_a_batch_that_is_ended_midway_has_written_its_earlier_results(
    capsys, tmp_path, monkeypatch
):
    fail_on_labor(monkeypatch, SystemExit)
    with pytest.raises(SystemExit):
        main(["run", "weather.nominal", "labor", "--save", str(tmp_path / "p.fitbench")])
    assert "outlook" in capsys.readouterr().out
    assert len(open_project(tmp_path / "p.fitbench").runs) == 1


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_gets_a_plain_message():
    command = [sys.executable, "-m", "fitbench.gui.entry", "describe", IRIS]
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    message = "fitbench: Cannot write to standard output: No space left on device.\n"
    assert (done.returncode, done.stderr) == (1, message)
