"""Works the real window as a user would."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLabel,
    QLineEdit,
    QTabBar,
    QWidget,
)


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.state, self.qtbot = window, window.state, qtbot

    def settle(self):
        """Wait until all work, and the work that it starts, is done."""
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: self.state.tasks.idle, timeout=120_000)
        QApplication.processEvents()

    def find(self, name, kind=QWidget, within=None):
        """The innermost visible widget with this accessible name or button text."""
        found = [
            widget
            for widget in (within or self.window).findChildren(kind)
            if widget.isVisible()
            and name
            == (widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text()))
        ]
        assert found, f"Nothing named {name!r} is in sight"
        return found[-1]

    def click(self, name, card=None, wait=True):
        within = card and self.find(card).parentWidget()
        target = self.find(name, QAbstractButton, within)
        point = target.rect().center()
        point.setX(8)  # a check box only answers near its mark
        self.qtbot.mouseClick(target, Qt.MouseButton.LeftButton, pos=point)
        if wait:
            self.settle()

    def go(self, *titles):
        for title in titles:
            ((bar, index),) = (
                (bar, index)
                for bar in self.window.findChildren(QTabBar)
                for index in range(bar.count())
                if bar.isVisible() and bar.tabText(index) == title
            )
            self.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(index).center())
            self.settle()

    def choose(self, name, start):
        box = self.find(name)
        index = box.findText(start, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0, f"{name} offers no {start!r}"
        box.setCurrentIndex(index)
        box.activated.emit(index)
        self.settle()

    def type(self, name, text):
        box = self.find(name)
        box.selectAll()
        self.qtbot.keyClicks(box, text)
        self.qtbot.keyClick(box, Qt.Key.Key_Return)
        self.settle()

    def answer_file_dialog(self, path):
        """Call before the click that opens the dialog."""

        def answer():
            dialog = QApplication.activeModalWidget()
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            dialog.accept()

        QTimer.singleShot(0, answer)

    def open(self, path):
        self.window.opener.open(path)
        self.settle()

    def run(self, path):
        self.open(path)
        self.go("Classify")
        self.click("Start")

    def cells(self, name):
        model = self.find(name).model()
        columns = range(model.columnCount())
        return [[model.index(row, at).data() for at in columns] for row in range(model.rowCount())]

    def text(self):
        """All the labels in sight."""
        return "\n".join(
            each.text() for each in self.window.findChildren(QLabel) if each.isVisible()
        )
