import openpyxl
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QImage

from fitbench.datasets import dataset
from fitbench.engine.reports.curve_charts import CHARTS
from fitbench.engine.reports.text import text_report
from fitbench.gui.theme import apply_theme
from fitbench.gui.widgets.basic import card_around


def test_from_a_target_sensitivity_to_a_figure_and_a_table(user, qtbot, tmp_path):
    user.open(dataset("diabetes"))
    user.go("Classify")
    user.choose("Learner", "Naive")
    user.choose("Threshold", "Target")
    user.choose("HBA", "Balanced")
    assert "make their own decisions" in user.text() and not user.find("Start").isEnabled()
    user.choose("HBA", "Off")
    user.choose("Test by", "Later")
    user.choose("Date column", "age")
    user.type("Test from", "35")
    user.click("Start")
    assert user.state.selected.recipe.name.endswith("target sensitivity 90%")

    user.go("Evaluate", "By subgroup")
    user.choose("Subgroups by", "mass")
    assert len(user.cells("Scores by subgroup")) == 4
    assert "Scores by mass" in text_report(user.state.selected)
    user.go("Intervals")
    user.click("Copy", card="95% intervals")
    assert ">Calibration slope</td>" in QGuiApplication.clipboard().mimeData().html()
    QGuiApplication.clipboard().clear()
    user.answer_file_dialog(tmp_path / "intervals.xlsx")
    user.click("Export…", card="95% intervals")
    saved = openpyxl.load_workbook(tmp_path / "intervals.xlsx").active["B2"].value
    assert saved == float(user.cells("95% intervals")[0][1])

    user.go("Curves")
    user.type("Threshold", "0.2")
    tried = user.cells("At the threshold")[0]
    user.click("Use this threshold")
    assert user.state.selected.threshold == 0.2
    assert user.cells("At the threshold")[0][:2] == tried

    plot, titles = user.find("Curve"), set()
    for kind in ("Threshold", *CHARTS):
        user.choose("Plot", kind)
        titles.add(card_around(plot).title.text())
    assert len(titles) == 7
    size = plot.size()
    user.click("Fill the window", card="Curve")
    assert plot.width() > 0.9 * user.window.width()
    qtbot.keyClick(user.window.focusWidget(), Qt.Key.Key_Escape)
    user.settle()
    assert plot.size() == size

    apply_theme("Dark")
    user.settle()
    user.click("Export…", card="Curve")
    user.type("Width (mm)", "127")  # Enter must not save
    user.answer_file_dialog(tmp_path / "gain.png")
    user.click("Save…")
    apply_theme("Light")
    image = QImage(str(tmp_path / "gain.png"))
    assert (image.width(), round(image.dotsPerMeterX() * 0.0254)) == (1500, 300)
    assert image.pixelColor(750, 1000).name() == "#ffffff"


def test_a_tree_exports_whole_and_a_filled_window_follows_a_link(user, tmp_path):
    user.run(dataset("iris"))
    user.type("Depth shown", "1")
    user.click("Export…", card="Tree")
    user.answer_file_dialog(tmp_path / "tree.svg")
    user.click("Save…")
    assert "Iris-versicolor (48.0/1.0)" in (tmp_path / "tree.svg").read_text("utf-8")

    user.go("Evaluate")
    matrix = user.find("Confusion matrix")
    user.click("Fill the window", card="Confusion matrix")
    matrix.clicked.emit(matrix.model().index(0, 1))
    user.settle()
    assert "Predictions" in user.open_tabs() and not matrix.isVisible()
