"""The manual's commands and Python run, and its links lead somewhere."""

import re
import shlex
import shutil
import sys
from types import ModuleType

import pytest
from tables import fit

from fitbench.datasets import dataset
from fitbench.docs import FOLDER
from fitbench.engine.cli.main import main
from fitbench.engine.data.files import read_table
from fitbench.engine.data.sample import Sample

PAGES = sorted(FOLDER.glob("*.md"))


def blocks(page, language):
    return "".join(
        re.findall(rf"```{language}\n(.*?)```", (FOLDER / page).read_text("utf-8"), re.DOTALL)
    )


def executed(page, monkeypatch):
    monkeypatch.setitem(sys.modules, "example", module := ModuleType("example"))
    exec(blocks(page, "python"), vars(module))
    return module


def test_the_commands(tmp_path, monkeypatch):
    shutil.copytree(dataset("iris").parent, tmp_path / "datasets")
    monkeypatch.chdir(tmp_path)
    commands = [shlex.split(line) for line in blocks("command-line.md", "sh").splitlines()]
    assert {main(words[1:]) for words in commands} == {0}
    assert len((tmp_path / "answers.csv").read_text("utf-8").splitlines()) == 769


def test_the_python_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert executed("python.md", monkeypatch).result.total_cost < 100


def test_the_example_of_a_new_learner(monkeypatch):
    iris = Sample.of(read_table(dataset("iris")))
    model = fit(executed("architecture.md", monkeypatch).NearestCentre(), iris)
    assert (model.predict(iris).decisions == iris.classes).mean() > 0.8


@pytest.mark.parametrize("page", [*PAGES, FOLDER.parent / "README.md"], ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    targets = re.findall(r"\]\((?!https:)(.+?)\)", page.read_text("utf-8"))
    assert [each for each in targets if not (page.parent / each).exists()] == []
