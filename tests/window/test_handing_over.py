from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLabel

from fitbench.datasets import dataset
from fitbench.engine.meta.catalogue import LEARNERS


def drop(user, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *keys))
    user.settle()


def export(user, path):
    user.answer_file_dialog(path)
    user.menu("Export model")


def test_a_colleague_scores_a_file_with_an_exported_model(user, another_user, tmp_path):
    user.run(dataset("iris"))
    export(user, tmp_path / "iris.html")
    assert "petalwidth" in (tmp_path / "iris.html").read_text("utf-8")
    export(user, tmp_path / "iris.fitmodel")
    drop(user, tmp_path / "iris.fitmodel")
    user.click("Close the model")
    assert "Classify" in user.open_tabs() and len(user.state.runs) == 1

    colleague = another_user()
    drop(colleague, tmp_path / "iris.fitmodel")
    assert "Iris-setosa, Iris-versicolor" in colleague.text() and "150 rows" in colleague.text()
    drop(colleague, dataset("vote"))
    assert "lacks “sepallength”" in colleague.text() and colleague.state.table is None
    colleague.answer_file_dialog(dataset("iris"))
    colleague.click("Apply to a file…")
    answers = [line[1] for line in colleague.cells("Predictions")]
    result = user.state.selected
    assert answers == [result.labels[label] for label in result.training_decisions]
    colleague.click("Close the model")
    assert "Bundled data sets" in colleague.text()


def test_a_model_that_keeps_rows_is_written_only_after_a_question(user, tmp_path):
    user.open(dataset("iris"))
    user.state.edit_recipe(learner=LEARNERS["knn"]())
    user.go("Classify")
    user.click("Start")
    for answer in "Cancel", "Export with the data":
        assert not (tmp_path / "a.fitmodel").exists()
        export(user, tmp_path / "a.fitmodel")
        question = QApplication.activeModalWidget().findChildren(QLabel)[0].text()
        assert "k-NN answers from the training rows" in question
        user.click(answer)
    user.open(tmp_path / "a.fitmodel")
    assert "This model holds training data" in user.text()


def test_a_damaged_model_is_refused(user, tmp_path):
    (tmp_path / "a.fitmodel").write_text("no model")
    user.open(tmp_path / "a.fitmodel")
    assert "It is damaged, or is not a Fitbench model." in user.text()
