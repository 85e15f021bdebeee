"""From a file just opened to Auto's leaderboard."""

from fitbench.datasets import dataset
from fitbench.engine.data.evaluation_methods import PercentageSplit


def test_one_click_finds_a_blend_whose_parts_can_be_run(user):
    user.open(dataset("iris"))
    user.state.edit_recipe(test=PercentageSplit())
    user.click("Find the best model")
    blend, best, *_ = user.cells("Leaderboard")
    assert blend[0] == "The blend" and "gives up" in user.text()
    auto = user.state.selected
    user.click("Run alone")
    assert user.state.selected.recipe.learner.name == f"Auto's {best[0]}"
    user.state.select(auto)
    user.settle()
    user.click("Run it")
    assert not user.window.error.isVisible(), user.text()
    assert user.state.selected.recipe.learner.kind in ("tree", "ripper", "logistic")


def test_two_settings_can_be_tuned_together(user):
    user.open(dataset("iris"))
    user.go("Classify")
    user.choose("Learner", "Support vector")
    user.choose("Tune", "Complexity")
    user.choose("Together with", "Gamma")
    assert user.state.recipe.choosing.paths == ["c", "gamma"]
    assert user.find("Together with").currentText() == "Gamma"
