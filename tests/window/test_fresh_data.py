"""Data that is read again, and runs that were made from its earlier version."""

import os

import pytest

from fitbench.datasets import dataset
from fitbench.engine.cli.main import main
from fitbench.engine.core.drafts import private_folder
from fitbench.engine.filters.preparation import Preparation
from fitbench.gui import freshness
from fitbench.gui.views.overfitting.fitting_graph import FittingGraphCard

CHANGED = "has changed since it was read"


def write(path, rows, columns=("dose", "age", "ward", "ill")):
    def cells(row):
        ill = "yes" if row % 7 > 3 else "no"
        return {"dose": row % 7, "age": 30 + row * 5 % 11, "ward": "ABC"[row % 3], "ill": ill}

    lines = [
        ",".join(str(cells(row).get(name, row % 2)) for name in columns) for row in range(rows)
    ]
    path.write_text("\n".join([",".join(columns), *lines]) + "\n")


@pytest.fixture(autouse=True)
def look_often(monkeypatch):
    monkeypatch.setattr(freshness, "_LOOK_EVERY", 30)


@pytest.fixture
def clinic(tmp_path):
    write(tmp_path / "clinic.csv", 40)
    return tmp_path / "clinic.csv"


def test_reload_keeps_roles_and_filters_and_can_be_undone(user, clinic):
    user.open(clinic)
    chosen = Preparation(in_use={"age": False}, positive="no", filters=[{"kind": "fill"}])
    user.state.prepare("Prepare", chosen)
    os.utime(clinic, (1, 1))
    user.qtbot.wait(100)
    user.settle()
    assert CHANGED not in user.text()

    write(clinic, 60)
    user.qtbot.waitUntil(lambda: CHANGED in user.text())
    user.click("Reload")
    assert (len(user.state.table), user.state.recipe.preparation) == (60, chosen)
    assert CHANGED not in user.text() and "Left out" not in user.text()
    user.menu("Undo")
    assert len(user.state.table) == 40 and CHANGED in user.text()


def test_reload_keeps_the_class_and_names_what_no_longer_fits(user, clinic):
    user.open(clinic)
    user.state.prepare("Prepare", Preparation(in_use={"age": False, "ward": False}))
    user.settle()
    write(clinic, 60, ("dose", "ward", "ill", "seen"))
    user.menu("Reload")
    assert user.state.table.class_attribute.name == "ill"
    assert user.state.recipe.preparation.in_use == {"ward": False}
    assert "Left out, as not fitting clinic: the choice for “age”." in user.text()

    clinic.unlink()
    user.menu("Reload")
    assert "Cannot read" in user.text() and len(user.state.table) == 60


def test_a_reopened_project_says_that_its_file_has_changed(user, clinic, tmp_path, monkeypatch):
    project = tmp_path / "work.fitbench"
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir(tmp_path)
        assert main(["run", clinic.name, "--save", project.name]) == 0
    user.open(project)
    assert CHANGED not in user.text()
    write(clinic, 60)
    user.open(project)
    user.click("Reload")
    assert (len(user.state.table), user.window.projects.path) == (60, project)


def test_undoing_a_reload_does_not_put_the_earlier_data_in_the_project(user, clinic, tmp_path):
    user.open(clinic)
    write(clinic, 60)
    user.menu("Reload")
    user.answer_file_dialog(tmp_path / "work.fitbench")
    user.menu("Save project")
    user.menu("Undo")
    assert user.window.projects.path is None


def test_an_earlier_run_never_puts_its_data_back_unasked(user, clinic):
    user.run(clinic)
    first = user.state.selected
    write(clinic, 60)
    user.menu("Reload")
    user.type("Seed", "5")
    user.click("Use settings")
    assert (len(user.state.table), user.find("Seed").value()) == (60, 1)

    user.go("Evaluate", "Overfitting")
    card = user.window.findChild(FittingGraphCard)
    if not len(card.points):
        user.click("Draw the graph")
    user.click_plot(card.plot.accessibleName(), *card.points[0])
    assert user.state.recipe.learner != first.recipe.learner and len(user.state.table) == 60

    user.state.repeat(first, seed=2)
    user.settle()
    assert (len(user.state.selected.table), len(user.state.table)) == (40, 60)
    assert "not on the open data" in user.text()

    user.click("Go back to its data")
    assert user.state.source is first.source
    user.menu("Undo")
    assert len(user.state.table) == 60


def test_settings_from_other_data_keep_the_roles_chosen_for_this_data(user, clinic):
    user.open(dataset("weather.nominal"))
    user.choose("Class", "windy")
    user.menu("Start")
    user.open(clinic)
    chosen = Preparation(group="ward", in_use={"dose": False})
    user.state.prepare("Prepare", chosen)
    user.settle()
    user.find("Runs").setCurrentRow(0)
    user.click("Use settings")
    assert (user.state.table.name, user.state.recipe.preparation) == ("clinic", chosen)
    assert "the class “windy”" in user.text()


def test_a_new_window_removes_a_killed_saves_draft(another_user, tmp_path):
    (tmp_path / ".saving-1").mkdir()
    (private_folder() / ".saving-1.note").write_bytes(os.fsencode(tmp_path))
    another_user().settle()
    assert not (tmp_path / ".saving-1").exists()
