import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage

from fitbench.datasets import dataset


@pytest.mark.parametrize(
    ("name", "right", "matrix"),
    [
        ("iris", "144 of 150 right", ["49 1 0 50", "0 47 3 50", "0 2 48 50", "49 50 51 150"]),
        ("contact-lenses", "20 of 24 right", ["5 0 0 5", "0 3 1 4", "1 2 12 15", "6 5 13 24"]),
    ],
)
def test_three_clicks_give_the_slides_table(user, name, right, matrix):
    user.click(name)
    user.go("Classify")
    user.click("Start")
    assert right in user.text()
    assert "<-- classified as" in user.find("Report").toPlainText()
    user.go("Evaluate")
    assert [" ".join(row[1:]) for row in user.cells("Confusion matrix")] == matrix


def test_percentages_beta_and_copying(user):
    user.run(dataset("contact-lenses"))
    user.go("Evaluate")
    user.choose("Show counts or percentages", "%")
    assert user.cells("Confusion matrix")[1] == ["hard", "0.0%", "75.0%", "25.0%", "100.0%"]
    assert user.cells("Scores by class")[1][5:8] == ["0.667", "0.596", "0.813"]
    user.type("β", "2")
    assert user.cells("Scores by class")[1][5] == "0.714"
    user.click("Copy", card="Scores by class")
    assert "hard\t0.750\t0.100" in QGuiApplication.clipboard().text()


def test_the_form_shows_only_what_applies_and_keeps_to_the_limits(user):
    user.open(dataset("iris"))
    user.go("Classify")
    user.type("Confidence", "0,1")
    user.type("Folds", "1")
    assert (user.state.recipe.learner.confidence, user.state.recipe.test.folds) == (0.1, 2)
    confidence = user.find("Confidence")
    user.choose("Pruning", "None")
    assert not confidence.isVisible()


def test_a_run_offers_its_settings_and_its_data(user):
    user.run(dataset("iris"))
    first = user.state.selected
    user.type("Seed", "5")
    user.run(dataset("weather.nominal"))
    user.find("Runs").setCurrentRow(1)
    user.click("Go back to its data")
    assert (user.state.table, user.find("Seed").value()) == (first.table, 1)
    user.click("Delete")
    assert [each.table.name for each in user.state.runs] == ["weather.nominal"]


def test_the_shortcut_starts_with_the_number_being_typed(user):
    user.open(dataset("iris"))
    user.go("Classify")
    folds = user.find("Folds")
    folds.setFocus()
    folds.selectAll()
    user.qtbot.keyClicks(folds, "3")
    user.qtbot.keyClick(folds, Qt.Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    user.settle()
    assert user.state.selected.recipe.test.folds == 3


def test_a_supplied_test_file_and_the_training_set(user):
    user.open(dataset("iris"))
    user.go("Classify")
    user.choose("Test by", "Test file")
    user.click("Start")
    assert "Choose the test file" in user.text()
    user.answer_file_dialog(dataset("iris"))
    user.click("File")
    user.click("Start")
    assert "147 of 150 right" in user.text()
    user.choose("Test by", "Training")
    user.click("Start")
    assert "Training accuracy (optimistic)" in user.text()


@pytest.mark.parametrize(
    ("name", "expected"), [("report", "49  1  0 |"), ("report.csv", "Iris-setosa,49,1,0,50")]
)
def test_exporting_the_report(user, tmp_path, name, expected):
    user.run(dataset("iris"))
    user.answer_file_dialog(tmp_path / name)
    user.click("Export…", card="Report")
    (saved,) = tmp_path.glob("report.*")
    assert expected in saved.read_text("utf-8")


def test_exporting_the_tree(user, tmp_path):
    user.run(dataset("iris"))
    for suffix in ("png", "svg", "pdf"):
        user.click("Export…", card="Tree")
        user.answer_file_dialog(tmp_path / f"tree.{suffix}")
        user.click("Save…")
    assert QImage(str(tmp_path / "tree.png")).width() > 800
    assert "Iris-versicolor (48.0/1.0)" in (tmp_path / "tree.svg").read_text("utf-8")
    assert (tmp_path / "tree.pdf").read_bytes().startswith(b"%PDF")


def test_the_whole_of_a_large_tree_is_drawn_without_overlaps(user):
    user.run(dataset("credit-g"))
    user.type("Depth shown", "99")
    boxes = list(user.find("Tree").item.arrangement.boxes.values())
    assert len(boxes) == 140
    assert not any(box.intersects(other) for i, box in enumerate(boxes) for other in boxes[:i])


def test_bad_input_leaves_the_window_as_it_was(user, tmp_path):
    user.run(dataset("weather.nominal"))
    before = user.state.table, list(user.state.runs)
    (tmp_path / "bad.arff").write_text("@relation r\n@attribute c {a}\n@data\n<b>x</b>\n")
    user.open(tmp_path / "bad.arff")
    assert "<b>x</b>" in user.text()
    user.type("Folds", "15")
    user.click("Start")
    assert "15 folds need at least 15 rows" in user.text()
    assert (user.state.table, user.state.runs) == before


def test_choosing_the_class_can_be_undone(user):
    user.open(dataset("iris"))
    user.go("Classify")
    user.choose("Class", "petalwidth")
    assert not user.find("Start").isEnabled()
    assert "is continuous" in user.text()
    user.qtbot.keyClick(user.window, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert user.find("Start").isEnabled()


def test_cancel_drops_the_run_and_the_next_one_works(user):
    user.open(dataset("credit-g"))
    user.go("Classify")
    user.type("Folds", "1000")
    user.type("Repeats", "20")
    user.click("Start", wait=False)
    user.qtbot.waitUntil(lambda: "of 20000" in user.text(), timeout=60_000)
    user.click("Cancel")
    user.type("Folds", "10")
    user.type("Repeats", "1")
    user.click("Start")
    assert [each.scores.correct for each in user.state.runs] == [705]


def test_the_window_starts_without_the_heavy_libraries():
    code = "import sys, fitbench.gui.application, fitbench.gui.tabs.classify; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "PySide6" in loaded.split()
    assert not {"numba", "sklearn", "pandas", "pyqtgraph", "scipy"} & set(loaded.split())
