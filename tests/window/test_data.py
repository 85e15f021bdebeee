from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel

from fitbench.datasets import dataset
from fitbench.engine.data.files import read_table


def test_an_ambiguous_file_is_asked_about(user, tmp_path):
    (path := tmp_path / "doses.csv").write_text("dose;ill\n1,234;yes\n2,500;no\n")
    user.open(path)
    assert user.state.table is None
    user.click("1234")
    user.go("Data")
    assert user.cells("Data") == [["1", "1234", "yes"], ["2", "2500", "no"]]


def test_import_options_preview_and_overrule(user, tmp_path):
    (path := tmp_path / "crp.csv").write_text("crp,grade,ill\n4.1,3,yes\n<0.5,1,no\n7,3,no\n")
    user.open(path)
    assert "“<0.5”" in user.text()
    user.click("Import options…")
    user.choose("Column", "grade")
    user.choose("Type", "nominal")
    user.find("Also missing").setText("<0.5")
    user.find("Also missing").editingFinished.emit()
    user.settle()
    assert user.cells("Preview")[1] == ["2", "?", "1", "no"]
    user.click("Open")
    assert [row[1] for row in user.cells("Attributes")] == ["numeric", "nominal", "class"]


def test_filters_are_added_edited_removed_and_undone(user, tmp_path):
    user.open(dataset("iris"))
    user.menu("Remove rows")
    user.choose("Condition", ">")
    user.find("Value").setEditText("many")
    user.click("Apply")
    assert "Write the value like" in user.text()
    user.find("Value").setEditText("7")
    user.click("Apply")
    assert len(user.state.table) == 138
    user.click("Edit…")
    user.choose("Condition", "≤")
    user.click("Apply")
    user.menu("Remove attributes")
    user.tick("Attributes", "sepalwidth")
    user.click("Apply")
    user.answer_file_dialog(tmp_path / "part.arff")
    user.menu("Save data as")
    assert read_table(tmp_path / "part.arff").values.shape == (12, 4)
    user.click("Remove")
    assert user.state.table.values.shape == (12, 5)
    for _ in range(4):
        user.click("Undo")
    user.menu("Redo")
    assert user.state.table.values.shape == (138, 5)


def test_attributes_rank_and_rows_sort(user):
    user.open(dataset("iris"))
    user.find("Attributes").horizontalHeader().sectionClicked.emit(5)
    assert user.cells("Attributes")[0][::5] == ["petalwidth", "0.871"]
    user.tick("Attributes", "petalwidth")
    assert user.state.table.inputs == [0, 1, 2]
    user.go("Data")
    user.find("Data").horizontalHeader().sectionClicked.emit(1)
    user.settle()
    assert user.cells("Data")[0][:2] == ["14", "4.3"]


def test_a_continuous_class_is_binned_in_one_click(user):
    user.open(dataset("iris"))
    user.go("Classify")
    user.choose("Class", "petalwidth")
    user.click("Cut into 3 bins")
    user.click("Start")
    assert len(user.state.selected.labels) == 3


def test_users_text_stays_text(user, tmp_path):
    (path := tmp_path / "marked.csv").write_text(
        "<b>x</b>,y\n" + "=1+1,<b>no</b>\nplain,=2+2\n" * 10
    )
    user.run(path)
    user.go("Evaluate")
    user.click("Copy", card="Confusion matrix")
    assert "\t'=2+2" in QGuiApplication.clipboard().text()
    for page in ("Curves", "Tree", "Predictions", "Classifier errors", "Preprocess"):
        user.go(page)
    labels = [each for each in user.window.findChildren(QLabel) if "<b>" in each.text()]
    assert labels and all(each.textFormat() == Qt.TextFormat.PlainText for each in labels)
    assert not any("<b>" in each.toolTip() for each in labels)
