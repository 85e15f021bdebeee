from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton
from results import result_of

from fitbench.datasets import dataset
from fitbench.engine.reports.curves import decisions_of
from fitbench.engine.result import Result
from fitbench.gui.views.curves.plots import CurvePlot
from fitbench.gui.views.curves.threshold import ThresholdCard

OWN = "The run's own decisions"


def rare_run():
    """3 rows in 1,000 are positive, and the run answers so from a probability of 0.002."""
    probability = np.array([0.0005] * 897 + [0.0025] * 100 + [0.001, 0.004, 0.03])
    result = result_of([0] * 997 + [1] * 3, np.column_stack([1 - probability, probability]))
    decisions = (probability >= 0.002).astype(int)
    return replace(result, predictions=replace(result.predictions, decisions=decisions))


def shown(cards):
    model = cards.figures.model()
    title = model.headerData(0, Qt.Orientation.Horizontal, Qt.ItemDataRole.DisplayRole)
    return [title, *(model.index(row, 1).data() for row in range(2))]


@pytest.mark.parametrize(("threshold", "text"), [(0.002, "0.002"), (None, "Run's own")])
def test_the_threshold_starts_at_the_runs_own_decisions_and_returns_there(
    user, qtbot, monkeypatch, threshold, text
):
    monkeypatch.setattr(Result, "threshold", threshold)
    cards = ThresholdCard(CurvePlot())
    qtbot.addWidget(cards)
    cards.show_decisions(decisions_of(rare_run(), 1))
    assert (shown(cards), cards.box.text()) == ([OWN, "66.7%", "90.0%"], text)
    assert 0.2 < cards.line.value() < 0.8

    qtbot.keyClick(cards.plot, Qt.Key.Key_Left)
    assert 0.0015 < cards.box.value() < 0.0025
    cards.box.selectAll()
    qtbot.keyClicks(cards.box, "0.0026\r")
    assert shown(cards) == ["At 0.0026 (optimistic)", "66.7%", "100.0%"]

    (reset,) = (each for each in cards.findChildren(QAbstractButton) if each.text() == "Reset")
    reset.click()
    assert (shown(cards), cards.box.text()) == ([OWN, "66.7%", "90.0%"], text)


def test_each_view_of_areas_says_why_leave_one_out_has_none(user):
    user.open(dataset("weather.numeric"))
    user.go("Classify")
    user.choose("Test by", "Leave-one-out")
    user.click("Start")
    user.go("Evaluate")
    reason = user.state.selected.scores.areas_withheld
    assert "one row at a time" in reason
    for view in ("Summary", "Curves", "Imbalance"):
        user.go(view)
        assert reason in user.text()
    user.go("These runs")
    user.choose("Measure", "ROC area")
    assert reason in user.text()
    assert [row[1] for row in user.cells("Comparison")] == ["?", "?"]
