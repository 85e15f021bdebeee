from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox, QLabel, QScrollArea, QTableView, QTreeWidget

from fitbench.engine.learners.majority import Majority
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.meta.ensembles.voting import Vote
from fitbench.gui.views.recipe.view import RecipeView


def classify(user, name="iris"):
    user.click(name)
    user.go("Classify")


def test_members_are_added_edited_removed_run_and_looked_at(user):
    classify(user)
    user.choose("Learner", "Vote")
    user.click("Remove member 3")
    user.choose("Member 2", "AdaBoost")
    user.click("Add a member")
    user.click("Remove member 1")
    user.type("Confidence", "0.1")
    user.type("Members", "3")
    members = {"kind": "adaboost", "size": 3}, {"kind": "tree", "confidence": 0.1}
    assert user.state.recipe.learner == Vote(members=members)
    user.click("Start")
    assert user.cells("Members") == [["1", "AdaBoost (stump)"], ["2", "Tree"]]
    assert "--- Member 3 ---" in user.find("Member's model").toPlainText()
    user.find("Members", QTableView).selectRow(1)
    user.settle()
    assert user.find("Tree").isVisible()


def test_a_deep_form_stays_within_its_column(user):
    classify(user)
    learner = "tree"
    for _ in range(4):
        learner = {"kind": "vote", "members": [{"kind": "bagging", "base": learner}]}
    user.state.edit_recipe(learner=learner)
    user.settle()
    area = user.window.findChild(RecipeView).findChild(QScrollArea)
    assert area.widget().width() <= area.viewport().width()


def test_changed_settings_are_marked_and_one_click_restores_them(user):
    def marked():
        labels = user.window.findChild(RecipeView).findChildren(QLabel)
        return [each.text() for each in labels if each.styleSheet()]

    classify(user)
    user.type("Rows per leaf", "5")
    assert marked() == ["Rows per leaf"]
    user.click("Defaults")
    assert (marked(), user.state.recipe.learner) == ([], DecisionTree())


def test_the_list_is_grouped_and_finds_wekas_names(user):
    classify(user)
    user.qtbot.keyClick(user.find("Learner", QComboBox), "i")
    popup = QApplication.activePopupWidget()
    search, found = user.find("Search learners", within=popup), popup.findChild(QTreeWidget)
    user.qtbot.keyClicks(search, "bk")
    assert found.currentItem().parent().text(0) == "Neighbours"
    user.qtbot.keyClick(search, Qt.Key.Key_Return)
    user.settle()
    assert user.state.recipe.learner.kind == "knn"


def test_a_refusal_within_an_ensemble_disables_start(user, monkeypatch):
    monkeypatch.setattr(Majority, "refusal", lambda *_: "Too many petals. Remove some.")
    classify(user)
    user.choose("Learner", "Bagging")
    user.choose("Member", "Majority")
    assert "Remove some." in user.text() and not user.find("Start").isEnabled()
    user.choose("Member", "Naive")
    assert "Remove some." not in user.text() and user.find("Start").isEnabled()


def test_a_scheme_is_pasted_from_weka(user):
    classify(user)
    QApplication.clipboard().setText("weka.classifiers.functions.SMO -C 2")
    user.click("Paste from Weka…")
    assert "not Weka's exact numbers" in user.text()
    user.find("Scheme").setPlainText("J48 -Z")
    user.settle()
    assert "option -Z" in user.text() and not user.find("Use this scheme").isEnabled()
    user.find("Scheme").setPlainText("FilteredClassifier -F Normalize -W IBk -- -K 3")
    user.settle()
    user.click("Use this scheme")
    assert user.find("Learner").currentText() == "k-nearest neighbours"
    assert [each.kind for each in user.state.recipe.preparation.filters] == ["normalise"]
    assert user.state.recipe.learner.k == 3
