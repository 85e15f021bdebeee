from fitbench.datasets import dataset
from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.learners.logistic import Logistic


def run_logistic(user, name):
    user.open(dataset(name))
    user.state.edit_recipe(learner=Logistic(), test=CrossValidation(folds=2))
    user.go("Classify")
    user.click("Start")
    user.go("Evaluate")


def test_from_what_matters_to_one_row_and_a_changed_value(user):
    run_logistic(user, "diabetes")
    smallest = user.window.minimumSizeHint()
    user.go("Explain")
    user.click("Work it out")
    user.click("Table")
    assert user.cells("Importance table")[0][0] == "plas"
    user.go("One attribute")
    user.click("Table")
    assert user.cells("Partial dependence table")[-1][0] == "199"
    user.go("Odds ratios")
    user.click("Table")
    assert ["plas", "per unit", "1.036", "1.028", "1.043"] in user.cells("Odds ratios table")
    assert list(user.state.selected.studies) == ["importance", "odds-ratios"]

    user.go("Predictions")
    user.click("Errors only")
    table = user.find("Predictions")
    table.setCurrentIndex(table.model().index(2, 0))
    line = dict(zip(table.listing.header, table.listing.grid().rows[2], strict=True))
    user.click("Why this row?")
    user.click("Table")
    assert f"row {line['Row']} of" in user.text()
    assert user.cells("Parts table")[-1][-1] == line["P(tested_positive)"]
    user.choose("Attribute to change", "plas")
    type_value(user, "high")
    assert "Write “plas” like" in user.text()
    type_value(user, "900")
    assert "Probability of tested_positive: 1.000 (was" in user.text()
    user.click("Restore")
    assert user.cells("Parts table")[-1][-1] == line["P(tested_positive)"]
    assert user.window.minimumSizeHint() == smallest


def type_value(user, text):
    box = user.find("New value")
    box.lineEdit().selectAll()
    user.qtbot.keyClicks(box, text + "\r")
    user.settle()


def test_a_new_files_row_and_a_cancel(user):
    run_logistic(user, "iris")
    user.go("Predictions")
    user.answer_file_dialog(dataset("iris"))
    user.click("Apply to a new file…")
    user.click("Why this row?", wait=False)
    user.state.cancel()
    user.settle()
    assert "stopped before it was done" in user.text()
    user.click("Work it out")
    assert "Answer: Iris-setosa" in user.text()
    assert "model from all training rows" in user.text()
