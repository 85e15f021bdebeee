"""Works the real window as a user would."""

import time

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QTabBar,
    QTabWidget,
    QWidget,
)

from fitbench.gui.tabs.evaluate import VIEWS
from fitbench.gui.widgets.scrolling_page import ScrollingPage


class Driver:
    def __init__(self, window, qtbot):
        self.window, self.state, self.qtbot = window, window.state, qtbot

    def settle(self):
        """Wait until all work, and the work that it starts, is done."""
        deadline, calm = time.monotonic() + 120, 0
        while calm < 3:
            assert time.monotonic() < deadline
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            calm = calm + 1 if self.state.tasks.idle else 0
            time.sleep(0 if calm else 0.001)

    def find(self, name, kind=QWidget, within=None):
        """The innermost visible widget with this accessible name or button text."""
        found = [
            widget
            for widget in (within or QApplication.activeModalWidget() or self.window).findChildren(
                kind
            )
            if widget.isVisible()
            and name
            == (
                widget.accessibleName()
                or (isinstance(widget, QAbstractButton) and widget.text().replace("&", ""))
            )
        ]
        assert found, f"Nothing named {name!r} is in sight"
        return found[-1]

    def click(self, name, card=None, wait=True):
        within = card and self.find(card)
        while within and within.property("role") != "card":
            within = within.parentWidget()
        target = self.find(name, QAbstractButton, within)
        point = target.rect().center()
        point.setX(8)  # a check box only answers near its mark
        self.qtbot.mouseClick(target, Qt.MouseButton.LeftButton, pos=point)
        if wait:
            self.settle()

    def go(self, *titles):
        """Click each tab in turn. For a page of Evaluate, first click the view that holds it."""
        for title in titles:
            if title not in self.tabs():
                holders = [view for view in VIEWS if title in (page.title for page in VIEWS[view])]
                assert holders, f"No tab named {title!r} is in sight"
                self._click_tab(holders[0] or "Hyperspheres")
            self._click_tab(title)

    def tabs(self):
        """The bar and place of each tab in sight, by its title."""
        return {
            bar.tabText(index): (bar, index)
            for bar in self.window.findChildren(QTabBar)
            for index in range(bar.count())
            if bar.isVisible() and bar.isTabVisible(index)
        }

    def tour(self, only=(), within=None, path=()):
        """Bring each page into sight in turn, and give the titles of the tabs that lead to it."""
        tabs = within or self.window.tabs
        for index in filter(tabs.isTabVisible, range(tabs.count())):
            titles = (*path, tabs.tabText(index))
            tabs.setCurrentIndex(index)
            self.settle()
            page = tabs.widget(index)
            inner = [page, *page.findChildren(QTabWidget)]
            inner = [each for each in inner if isinstance(each, QTabWidget) and each.isVisible()]
            if inner:
                yield from self.tour(only, inner[0], titles)
            elif not only or set(only) & set(titles):
                yield tuple(dict.fromkeys(titles))

    def overflow(self):
        """How far across and down each page in sight has to scroll, if it does."""
        ranges = [
            (page.horizontalScrollBar().maximum(), page.verticalScrollBar().maximum())
            for page in self.window.findChildren(ScrollingPage)
            if page.isVisible()
        ]
        return [each for each in ranges if any(each)]

    def _click_tab(self, title):
        bar, index = self.tabs()[title]
        self.qtbot.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(index).center())
        self.settle()

    def choose(self, name, start):
        box = self.find(name)
        index = box.findText(start, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0, f"{name} offers no {start!r}"
        box.hidePopup()
        self.pick(box, index)
        self.settle()

    def pick(self, box, index):
        text = box.itemText(index)
        box.setCurrentIndex(index)
        box.activated.emit(index)
        box.textActivated.emit(text)

    def open_tabs(self):
        bars = self.window.findChildren(QTabBar)
        return [bar.tabText(bar.currentIndex()) for bar in bars if bar.isVisible()]

    def type(self, name, text):
        box = self.find(name)
        box.selectAll()
        self.qtbot.keyClicks(box, text)
        self.qtbot.keyClick(box, Qt.Key.Key_Return)
        self.settle()

    def answer_file_dialog(self, path):
        """Call before the click that opens the dialog."""

        def answer():
            if not isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
                return QTimer.singleShot(5, answer)
            dialog.findChild(QAbstractItemView, "listView").clearSelection()
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            return dialog.accept()

        QTimer.singleShot(0, answer)

    def open(self, path):
        self.window.opener.open(path)
        self.settle()

    def run(self, path):
        self.open(path)
        self.go("Classify")
        self.click("Start")

    def menu(self, text):
        """Trigger the entry of any menu that starts with this."""
        for menu in self.window.findChildren(QMenu):
            menu.aboutToShow.emit()
            for action in menu.actions():
                if action.text().replace("&", "").startswith(text):
                    action.trigger()
                    return self.settle()
        raise AssertionError(f"No menu offers {text!r}")

    def tick(self, name, text):
        """Click the box of a table's or list's row."""
        view = self.find(name, QAbstractItemView)
        model = view.model()
        (index,) = model.match(model.index(0, 0), 0, text, 1, Qt.MatchFlag.MatchExactly)
        view.setCurrentIndex(index)
        self.qtbot.keyClick(view, Qt.Key.Key_Space)
        self.settle()

    def click_plot(self, name, x, y):
        plot = self.find(name)
        point = plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(x, y)))
        self.qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=point)
        self.settle()

    def slide(self, name, share):
        slider = self.find(name)
        slider.setValue(round(share * slider.maximum()))
        self.settle()

    def cells(self, name):
        model = self.find(name).model()
        columns = range(model.columnCount())
        return [[model.index(row, at).data() for at in columns] for row in range(model.rowCount())]

    def text(self):
        """All the labels in sight."""
        return "\n".join(
            each.text() for each in self.window.findChildren(QLabel) if each.isVisible()
        )
