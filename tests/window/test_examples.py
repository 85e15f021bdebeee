"""Each example's caption must be true of what is then on the screen."""

import re

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractItemView

from fitbench.datasets import dataset
from fitbench.engine.recipe import Recipe
from fitbench.engine.studies.examples import examples
from fitbench.engine.studies.resampling import resample_all
from fitbench.gui.widgets.basic import Card

FIGURE = re.compile(r"\d+(?:\.\d+)?")


def on_screen(user):
    tables = [each for each in user.window.findChildren(QAbstractItemView) if each.isVisible()]
    cells = [
        str(model.index(row, column).data())
        for model in (each.model() for each in tables if hasattr(each, "cells"))
        for row in range(model.rowCount())
        for column in range(model.columnCount())
    ]
    return "\n".join([user.text(), *cells])


def side(user, name):
    return user.find(f"{name} regions").parentWidget().shown


def the_id_column(user):
    candidates = {row[0]: row for row in user.cells("Competing attributes")}
    assert candidates["day"][1:] == ["0.940", "3.807", "0.247", "chosen"]
    assert candidates["outlook"][3] == "0.156"
    result = user.state.selected
    assert result.training_accuracy == 1 and result.scores.accuracy <= 9 / 14
    user.state.repeat(result, learner=result.recipe.learner.changed(min_leaf=2))
    user.settle()
    assert user.state.selected.tree.attribute_name(0) == "outlook"


def the_analysts(user):
    result = user.state.selected
    assert (result.training_accuracy, result.scores.accuracy) == (0.9, 0.5)
    assert result.table.values.shape == result.tested.values.shape == (10, 51)


def luck(user):
    result = user.state.selected
    assert result.training_accuracy > 0.65 and abs(result.scores.accuracy - 0.5) < 0.07


def iris(user):
    confusion = user.state.selected.scores.confusion
    assert confusion[1, 2] + confusion[2, 1] == 5 and "144 of 150" in user.text()


def contact_lenses(user):
    low, high = re.search(r"CI ([\d.]+)–([\d.]+)", user.text()).groups()
    assert float(high) - float(low) > 25


def pruning(user):
    grown, pruned = user.state.runs
    assert (grown.tree.size, pruned.tree.size) == (466, 140)
    assert grown.scores.accuracy < pruned.scores.accuracy


def pruning_by_hand(user):
    assert "(10 + 0.5)/30, and as a subtree, (9 + 4 × 0.5)/30" in user.text()
    assert [each.tree.size for each in user.state.runs[::2]] == [5, 1]


def description_length(user):
    assert "4 tests × 4 + 5 leaves × 2 + 4 errors × 5" in user.text()
    small = user.state.runs[0].tree
    assert (small.size, small.leaves, small.errors[small.widths == 0].sum()) == (5, 3, 7)


def the_fitting_graph(user):
    (found,) = user.state.selected.studies.values()
    graph, best = found.graph, found.graph.best
    held_out = graph.mean(graph.held_out)
    assert graph.mean(graph.training)[-1] == 0 and held_out[best] + 3 < held_out[[0, -1]].min()
    size = int(re.search(r"sweet spot is at (\d+) nodes", user.text())[1])
    user.click_plot("Fitting graph", *user.find("Fitting graph", Card).points[best])
    user.click("Start")
    assert user.state.selected.tree.size == size
    assert 100 - 100 * user.state.selected.scores.accuracy == pytest.approx(held_out[best])


def the_outlier(user):
    def swing(found):
        lines = found.boundary, found.earlier_boundary
        slopes = [np.polyfit(*line.reshape(-1, 2).T[::-1], 1)[0] for line in lines]
        return abs(np.ptp(slopes))

    logistic, svm = side(user, "Left"), side(user, "Right")
    assert swing(logistic) > 3 * swing(svm)
    assert not len(logistic.wrong) and 100 in svm.wrong
    assert len(svm.margin) and not len(logistic.margin)
    assert 0.5 <= svm.probabilities.min() < 0.51 and svm.probabilities.max() > 0.95
    user.click_plot("Left regions", 1.5, 2.8)
    assert len(side(user, "Left").wrong) and len(user.state.table) == 100
    user.click("Remove added points")
    assert not len(side(user, "Left").earlier_boundary)


def overgeneralising(user):
    assert [row[1] for row in user.cells("The rare class")] == ["0.533", "0.800"]
    table = user.state.table
    rare = table.values[table.classes == 1, :2]
    made = (resample_all(table, run.recipe).made.values[:, None, :2] for run in user.state.runs)
    smote, asmo = (np.linalg.norm(rows - rare, axis=2).min(axis=1) for rows in made)
    assert np.sum(smote > 1.5) >= 8 and asmo.max() < 1


def asmo(user):
    plain, resampled = user.cells("The rare class")
    assert plain[1] == "0.000" and float(resampled[1]) > 0.3


def smoothing(user):
    assert [row[-1] for row in user.cells("The rare class")] == ["0.866", "0.890", "0.885"]


def one_class(user):
    missed = [row for row in side(user, "Left").wrong if user.state.table.classes[row]]
    assert missed == [len(user.state.table) - 1]


def hba(user):
    *bases, wrapped = (float(row[4]) for row in user.cells("HBA beside its base learner"))
    assert wrapped < min(bases) / 2


def breaking(user):
    spheres = []
    for phase in "3 Homogeneous sets", "4 Breaking":
        user.click(phase)
        spheres += [row for row in user.cells("Spheres") if row[1] == "positive"]
    whole, dense_end = ([float(cell) for cell in row[2:]] for row in spheres)
    assert whole[2] < user.state.selected.recipe.hba.beta_positive <= dense_end[2]
    assert dense_end[0] < 0.6 * whole[0] and dense_end[1] < 0.65 * whole[1]


CLAIMS = {
    "Gain ratio and the ID column": the_id_column,
    "Fifty analysts": the_analysts,
    "Luck in multiple comparisons": luck,
    "The iris report": iris,
    "The contact-lenses report": contact_lenses,
    "Pruning": pruning,
    "Pruning by hand": pruning_by_hand,
    "Minimum description length": description_length,
    "The fitting graph": the_fitting_graph,
    "The outlier": the_outlier,
    "SMOTE overgeneralises": overgeneralising,
    "ASMO": asmo,
    "Smoothing a tree's probabilities": smoothing,
    "One-class learning": one_class,
    "HBA": hba,
    "HBA's breaking": breaking,
}
ELSEWHERE = {"Pruning": {466}, "Pruning by hand": {4.5}}  # another run's size, and C4.5's name


@pytest.mark.parametrize("example", examples(), ids=lambda each: each.name)
def test_an_example_shows_what_its_caption_says(user, example):
    user.menu(example.name)
    assert [each.recipe for each in user.state.runs] == example.runs
    assert example.page in user.open_tabs() and example.text in user.text()
    assert user.state.recipe == Recipe()
    screen = on_screen(user).replace(example.text, "")
    said, shown = ({*map(float, FIGURE.findall(text))} for text in (example.text, screen))
    assert said - shown <= ELSEWHERE.get(example.name, set())
    assert "slides" not in screen + example.text
    CLAIMS[example.name](user)


def test_a_learner_that_cannot_draw_regions_says_why_in_place(user):
    user.run(dataset("iris"))
    user.go("Evaluate", "Regions")
    user.choose("Right learner", "One-class")
    assert side(user, "Left") and not side(user, "Right")
    assert "there are 3 classes" in user.text()
