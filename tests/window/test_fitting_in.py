"""Views open on the leading measure, and fit names and legends to their room."""

import numpy as np
import pytest
from PySide6.QtGui import QGuiApplication

from fitbench.engine.metrics.costs import Costs
from fitbench.gui.theme import apply_theme
from fitbench.gui.widgets.legend import class_legend
from fitbench.gui.widgets.plot import Plot


def save_rows(path, classes):
    noise = np.random.default_rng(0).normal(size=len(classes))
    path.write_text("x,kind\n" + "".join(f"{x},{c}\n" for x, c in zip(noise, classes, strict=True)))
    return path


def test_compare_follows_the_leading_measure_until_the_user_chooses(user, tmp_path):
    user.run(save_rows(tmp_path / "rare.csv", ["yes"] * 10 + ["no"] * 90))
    user.go("Evaluate", "Compare")
    assert user.find("Measure").currentText() == "ROC area"
    user.choose("Measure", "G-mean")
    assert user.find("Comparison").model().grid.header[1] == "G-mean of yes"
    user.state.repeat(user.state.selected, costs=Costs(fn=20, aware=True))
    user.settle()
    assert user.find("Comparison").model().grid.header[1] == "Total cost (TC)"
    assert user.cells("Comparison")[-1][0] == "Baseline: always “yes”"
    assert user.find("Comparison").visibleRegion().boundingRect().height() > 3 * 23


def test_a_wide_confusion_matrix_is_lettered_but_copied_by_name(user, tmp_path):
    names = [f"a rather long name {number}" for number in range(12)]
    user.run(save_rows(tmp_path / "wide.csv", names * 10))
    user.window.resize(1280, 650)
    user.go("Evaluate", "Summary")
    matrix = user.find("Confusion matrix")
    assert user.cells("Confusion matrix")[1][0] == f"b = {names[1]}"
    assert matrix.horizontalScrollBar().maximum() == matrix.verticalScrollBar().maximum() == 0
    user.click("Copy", card="Confusion matrix")
    assert QGuiApplication.clipboard().text().split("\t")[1:13] == names


@pytest.fixture
def plot(qtbot):
    apply_theme("Light")
    made = Plot("Plot")
    qtbot.addWidget(made)
    made.resize(600, 300)
    made.show()
    return made


def test_a_long_legend_leaves_the_plot_most_of_the_room(plot):
    plot.begin("x", "y", class_legend([f"product category {number}" for number in range(200)]))
    plot.grab()
    assert plot.getViewBox().height() > 160


def test_names_on_an_axis_wrap_and_then_turn(plot):
    names = ["build wind float", "build wind non-float", *"abcd"]
    plot.begin("x", "y")
    plot.name_ticks("bottom", names)
    plot.grab()
    axis = plot.getAxis("bottom")
    assert not axis.turned
    plot.resize(220, 500)
    plot.grab()
    assert [name for _, name in axis.turned] == names
