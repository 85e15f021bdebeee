import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from fitbench.datasets import dataset
from fitbench.engine.data.files import read_table
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.studies.comparison import RIVALS


def test_cost_aware_deciding_takes_five_clicks(user):
    user.open(dataset("diabetes"))
    user.go("Classify")
    user.choose("Costs", "A miss")  # two clicks
    user.click("Start")
    user.click("Decide by cost")
    user.click("Start")
    plain, aware = (each.total_cost for each in user.state.runs)
    assert plain > 280 and aware < 100
    user.go("Evaluate")
    user.find("Confusion matrix").clicked.emit(user.find("Confusion matrix").model().index(1, 3))
    user.settle()
    assert {row[3] for row in user.cells("Predictions")} == {"No answer"}


def test_cancel_stops_a_long_svm_fit(user, tmp_path):
    rows = np.random.default_rng(0).normal(size=(40_000, 4)).round(3)
    lines = (",".join(map(str, row[:3])) + f",{'ab'[int(row[3] > 0)]}" for row in rows)
    (tmp_path / "large.csv").write_text("u,v,w,y\n" + "\n".join(lines))
    user.open(tmp_path / "large.csv")
    user.go("Classify")
    user.choose("Learner", "Support")
    assert "very slow" in user.text()
    user.click("Start", wait=False)
    user.qtbot.waitUntil(lambda: "Fold 1 of 10" in user.text())
    user.click("Cancel")
    user.click("Use Linear SVM")
    user.click("Start")
    assert [each.recipe.name for each in user.state.runs] == ["Linear SVM"]


def test_the_threshold_and_running_all_learners(user):
    user.run(dataset("labor"))
    user.go("Evaluate", "Curves")
    user.type("Threshold", "0")
    assert user.cells("At the threshold")[:2] == [
        ["Sensitivity", "100.0%"],
        ["Specificity", "0.0%"],
    ]
    assert "Optimistic" in user.text()
    user.go("Compare")
    user.click("Run all learners")
    assert len(user.cells("Comparison")) == len(set(RIVALS) & set(LEARNERS)) + 1


def test_the_tree_explorer(user):
    user.run(dataset("credit-g"))
    user.go("Evaluate", "Tree")
    canvas = user.find("Tree")
    user.type("Find a node", "purpose")
    assert "tests purpose" in user.text()
    user.qtbot.keyClick(canvas, Qt.Key.Key_Up)
    rows = canvas.item.arrangement.tree.weights[canvas.selected]
    user.click("Show its rows")
    assert len(user.cells("Predictions")) == rows
    user.go("Tree")
    user.click("Show what was cut")
    assert canvas.item.arrangement.outline.cut.sum() == canvas.item.arrangement.tree.size - 140
    user.slide("Pruning strength", 0.5)
    user.go("Rules")
    leaves = len(user.cells("Rules"))
    user.click("Copy DOT")
    assert QGuiApplication.clipboard().text().count('fillcolor="') == leaves < 103
    user.click("Run with this")
    assert user.state.selected.tree.leaves == leaves


def test_the_imbalance_experiment_and_its_export(user, tmp_path):
    user.open(dataset("glass"))
    user.go("Classify")
    user.choose("Imbalance", "SMOTE")
    assert "9 → 36 rows" in user.text()
    user.click("Start")
    user.go("Evaluate", "Imbalance")
    user.click("Run none, O-D, SMOTE and ASMO")
    assert [row[0] for row in user.cells("The rare class")] == [
        "Tree, SMOTE",
        "Tree",
        "Tree, O-D",
        "Tree, ASMO",
    ]
    user.answer_file_dialog(tmp_path / "rows.arff")
    user.click("Save rows…", card="Left sampler")
    assert "Set aside 27 synthetic rows" in read_table(tmp_path / "rows.arff").notes[0]


def test_the_manual_opens_offline(user):
    user.menu("Manual")
    contents, page = user.find("Contents"), user.find("Page")
    for index in range(contents.count()):
        contents.setCurrentRow(index)
        assert page.toPlainText().startswith(contents.item(index).text())
    assert contents.count() > 10
