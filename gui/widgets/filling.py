"""Letting one card fill the window for a while."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QToolButton, QWidget

from fitbench.gui.widgets.basic import card_around, column, link


def fill_tool(view: QWidget) -> QToolButton:
    """The link that lets the card around a table or plot fill the window, and puts it back."""

    def toggle() -> None:
        card = card_around(view) or view
        cover = card.parentWidget()
        if isinstance(cover, _Cover):
            cover.put_back()
        else:
            _Cover(card, tool)

    tool = link("⤢", toggle, "Fill the window. Click again, or press Esc, to go back.")
    tool.setAccessibleName("Fill the window")
    tool.setCheckable(True)
    return tool


def _exchange(old: QWidget, new: QWidget) -> None:
    """Put a widget in another's place in its splitter or layout."""
    parent = old.parentWidget()
    assert parent is not None
    if isinstance(parent, QSplitter):
        parent.replaceWidget(parent.indexOf(old), new)
    else:
        layout = parent.layout()
        assert layout is not None
        layout.replaceWidget(old, new)
    new.show()


class _Cover(QWidget):
    """Lies over the window and holds the card, whose place a stand-in keeps."""

    def __init__(self, card: QWidget, tool: QToolButton) -> None:
        window = card.window()
        covered = window.centralWidget() if isinstance(window, QMainWindow) else window
        assert covered is not None
        super().__init__(covered, autoFillBackground=True)
        self._card, self._tool, self._is_open = card, tool, True
        self._stand_in = _StandIn(self)
        _exchange(card, self._stand_in)
        self.setLayout(column(card, margin=8))
        card.show()
        self.setGeometry(covered.rect())
        covered.installEventFilter(self)
        self.show()
        tool.setFocus()

    def put_back(self) -> None:
        """Return the card to its place."""
        if not self._is_open:
            return
        self._is_open = False
        _exchange(self._stand_in, self._card)
        self._tool.setChecked(False)
        for widget in self._stand_in, self:
            widget.hide()
            widget.deleteLater()

    def event(self, event: QEvent) -> bool:
        is_escape = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape
        if is_escape and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()  # or it would cancel a run
            self.put_back()
            return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.setGeometry(watched.rect())
        return False


class _StandIn(QWidget):
    """When the card's page goes out of sight, as a link to another page makes it, so must it."""

    def __init__(self, cover: _Cover) -> None:
        super().__init__()
        self._cover = cover

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # a window that is minimised comes back as it was
            QTimer.singleShot(0, self._cover, self._cover.put_back)
