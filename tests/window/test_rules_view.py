from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from fitbench.datasets import dataset


def test_rules_sort_copy_and_lead_to_their_rows(user):
    user.open(dataset("contact-lenses"))
    user.go("Classify")
    user.choose("Learner", "PART")
    user.click("Start")
    table = user.find("Rules")
    assert user.cells("Rules")[1] == ["astigmatism = no", "soft", "2", "6", "25.0%", "83.3%"]
    table.horizontalHeader().sectionClicked.emit(5)
    assert [row[2] for row in user.cells("Rules")] == ["1", "3", "2", "4"]
    user.click("Copy", card="Rules")
    assert "otherwise\tnone\t4\t3" in QGuiApplication.clipboard().text()
    place = table.visualRect(table.model().index(2, 0)).center()
    user.qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert "astigmatism = no → soft (6.0/1.0)" in user.text()
    user.qtbot.mouseDClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)
    user.settle()
    assert len(user.cells("Predictions")) == 6
