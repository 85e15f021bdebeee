from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QGuiApplication

from fitbench.datasets import dataset
from fitbench.engine.learners.bayes.network import BayesNet


def test_a_click_or_a_key_shows_a_nodes_table(user):
    user.state.edit_recipe(learner=BayesNet())
    user.run(dataset("weather.nominal"))
    assert user.cells("Node's table")[0] == ["yes", "0.238", "0.429", "0.333"]
    canvas = user.find("Bayesian network")
    box = canvas.places.boxes[4]
    point = canvas.mapFromScene(QPointF(box.left + 5, box.middle))
    user.qtbot.mouseClick(canvas.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert "P(windy | play)" in user.text()
    user.qtbot.keyClick(canvas, Qt.Key.Key_Down)
    assert user.cells("Node's table") == [["0.633", "0.367"]]
    user.click("Copy", card="Bayesian network")
    assert not QGuiApplication.clipboard().image().isNull()


def test_the_way_of_choosing_attributes_survives_turning_tuning_on(user):
    user.open(dataset("iris"))
    user.go("Classify")
    user.choose("Tune", "Attributes")
    user.choose("Attribute selection", "CFS")
    user.choose("Tune", "Both")
    assert user.state.recipe.choosing.suffix == "tuned, CFS"
