import json
import shlex
import stat
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kinds import every_kind_of_run
from tables import table_of

from fitbench.datasets import dataset
from fitbench.engine.cli.main import main
from fitbench.engine.cli.repeating import command_for
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import ReadOptions, read_table
from fitbench.engine.predict import predict_file
from fitbench.engine.project import Project, open_project, save_project
from fitbench.engine.project import archive as projects
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.export import FORMATS
from fitbench.engine.reports.record import record
from fitbench.engine.reports.trees import dot
from fitbench.engine.runner import run
from fitbench.engine.studies.hba_scene import Scene

VERSION_1 = Path(__file__).with_name("version-1.fitbench")


@pytest.fixture(scope="module")
def project():
    return every_kind_of_run()


def test_every_kind_of_run_reopens_with_identical_reports(project, tmp_path):
    save_project(project, tmp_path / "all.fitbench")
    again = open_project(tmp_path / "all.fitbench")
    assert again.recipe == project.recipe and again.runs[0].source is again.source
    for render in FORMATS.values():
        assert render(again.runs) == render(project.runs)
    with ZipFile(tmp_path / "all.fitbench") as archive:
        assert {Path(name).suffix for name in archive.namelist()} == {".json", ".npy"}


def test_a_version_1_file_opens_whole():
    runs = open_project(VERSION_1).runs
    expected = json.loads(VERSION_1.with_suffix(".json").read_bytes())
    assert [[each.recipe.name, each.scores.correct, len(each.studies)] for each in runs] == [
        [name, correct, len(studies)] for name, correct, studies in expected
    ]
    assert "<svg" in FORMATS["html"](runs)
    assert all(len(Scene.of(each).ready().outcomes) for each in runs)


@given(st.floats(0, 1), st.binary(max_size=8), st.booleans())
def test_a_damaged_project_opens_or_gets_a_plain_message(tmp_path_factory, share, junk, cut):
    data = VERSION_1.read_bytes()
    start, path = int(share * len(data)), tmp_path_factory.getbasetemp() / "damaged.fitbench"
    path.write_bytes(data[:start] + junk + (b"" if cut else data[start + len(junk) :]))
    with suppress(InputError):
        assert open_project(path).runs


@pytest.mark.parametrize(
    ("index", "message"),
    [
        ({"version": 3}, "newer Fitbench"),
        ({"version": 1, "objects": [{"type": "os.system", "fields": {}}]}, "damaged"),
        ({"version": 1, "objects": [], "source": {"array": 0}}, "damaged"),
        ({"version": 1, "padding": " " * 2000}, "over the limit"),
    ],
)
def test_foreign_newer_and_oversized_files_are_refused(tmp_path, index, message, monkeypatch):
    monkeypatch.setattr(projects, "MAX_BYTES", 1500)
    with ZipFile(tmp_path / "odd.fitbench", "w") as archive:
        archive.writestr("project.json", json.dumps(index))
        with archive.open("arrays/0.npy", "w") as file:
            np.save(file, np.array([{}], object))
    with pytest.raises(InputError, match=message):
        open_project(tmp_path / "odd.fitbench")


SAVING_FOR_EVER = """
import sys
from fitbench.engine.project import open_project, save_project
project = open_project(sys.argv[1])
print(flush=True)
while True:
    save_project(project, sys.argv[1])
"""


def test_a_kill_at_any_moment_of_a_save_leaves_a_whole_file(tmp_path):
    (path := tmp_path / "work.fitbench").write_bytes(VERSION_1.read_bytes())
    count = len(open_project(path).runs)
    for delay in np.random.default_rng(0).uniform(0, 0.3, 3):
        with subprocess.Popen(
            [sys.executable, "-c", SAVING_FOR_EVER, path], stdout=subprocess.PIPE
        ) as saver:
            saver.stdout.readline()
            time.sleep(delay)
            saver.kill()
        assert len(open_project(path).runs) == count


def test_a_full_disk_leaves_the_old_file(project, tmp_path):
    def fill_up(activity, share):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "work.fitbench").write_bytes(b"old")
    with pytest.raises(InputError, match="No space left"):
        save_project(project, path, fill_up)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_a_private_copy_is_for_its_owner_alone(project, tmp_path):
    save_project(project, tmp_path / "backup", private=True)
    assert stat.S_IMODE((tmp_path / "backup").stat().st_mode) == 0o600


def test_save_report_and_predict_on_the_command_line(tmp_path, capsys):
    saved, new = str(tmp_path / "iris.fitbench"), tmp_path / "new.csv"
    assert main(["run", str(dataset("iris")), "--save", saved]) == 0
    first = capsys.readouterr().out
    assert main(["report", saved]) == 0
    assert capsys.readouterr().out == first
    new.write_text("name;PetalWidth;petallength;sepalwidth;sepallength\nAda;2,3;6;3;7\n")
    assert main(["predict", saved, str(new)]) == 0
    line = capsys.readouterr().out.splitlines()[1]
    assert line.startswith("1,Iris-virginica,") and "Ada" in line


def test_a_refit_that_differs_is_reported():
    result = run(read_table(dataset("iris")), Recipe())
    assert not predict_file(result, dataset("iris")).notes
    changed = replace(result, model=None, training_decisions=0 * result.training_decisions)
    assert "differs from the stored one on 100" in predict_file(changed, dataset("iris")).notes[0]


def test_the_copied_command_gives_the_same_numbers(project, capsys, tmp_path):
    (path := tmp_path / "it's here.csv").write_text(
        "x;y\n" + "".join(f"{n},250;{'ab'[n > 9]}\n" for n in range(1, 21))
    )
    own = run(read_table(path, ReadOptions(decimal=",", types={"x": "numeric"})), Recipe(seed=3))
    for result in (own, *project.runs):
        assert main([*shlex.split(command_for(result))[1:], "--format", "json"]) == 0
        found, expected = json.loads(capsys.readouterr().out), record(result)
        assert [found[key] for key in ("confusion", "rmse", "model")] == [
            expected[key] for key in ("confusion", "rmse", "model")
        ]


def test_labels_stay_text_in_html_and_dot():
    labels = ["<b>x</b>", 'a"];evil[&amp;\\'] * 10
    result = run(table_of(**{"<script>": labels, "y": labels}), Recipe())
    page = FORMATS["html"]([result])
    assert "<script>" not in page and "<b>x" not in page and "&lt;b&gt;x" in page
    assert 'label="= a\\"];evil[&amp;amp;\\\\"' in dot(result.tree)


def test_a_project_needs_no_run(tmp_path):
    table = read_table(dataset("labor"))
    save_project(Project(table, table, Recipe(), ()), tmp_path / "data.fitbench")
    assert np.array_equal(
        open_project(tmp_path / "data.fitbench").table.values, table.values, equal_nan=True
    )


def test_the_command_for_windows_hides_what_cmd_would_act_on():
    filters = [{"kind": "remove-rows", "name": "petalwidth", "test": ">", "value": "2"}]
    recipe = Recipe(learner="majority", preparation={"filters": filters})
    command = command_for(run(read_table(dataset("iris")), recipe), for_windows=True)
    assert ">" not in command and "'" not in command
    text = command.partition('--recipe "')[2].removesuffix('"').replace('\\"', '"')
    assert Recipe.read(text) == recipe
