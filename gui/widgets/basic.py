"""Labels, buttons and boxes. Text given to these is always shown as text, never as markup."""

import html
from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSlider,
    QSplitter,
    QTabWidget,
    QToolButton,
    QWidget,
)

STRETCH = None
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or layout, perhaps with its stretch; or STRETCH."""


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so users' text goes in escaped."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def menu_text(text: str) -> str:
    """For a menu, button or tab, where & would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label of plain text, styled by its role in the theme."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


class ElidedLabel(QLabel):
    """One line that gives way rather than widening the window."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


def button(text: str, action: Callable[[], object], help: str = "", role: str = "") -> QPushButton:
    """A push button that calls `act`."""
    made = QPushButton(menu_text(text))
    made.setToolTip(tooltip(help))
    made.setProperty("role", role)
    made.clicked.connect(lambda: action())
    return made


def link(text: str, action: Callable[[], object], help: str = "") -> QToolButton:
    """A quiet button, for a card's header."""
    made = QToolButton()
    made.setText(menu_text(text))
    made.setToolTip(tooltip(help))
    made.clicked.connect(lambda: action())
    return made


class Choice(QComboBox):
    """Narrow whatever it holds, with a list as wide as its longest entry."""

    def __init__(self, name: str, characters: int = 6) -> None:
        super().__init__(minimumContentsLength=characters, maxVisibleItems=20)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    def offer(self, texts: Sequence[str], current: int) -> None:
        """Replace the entries, and show one of them."""
        self.clear()
        self.addItems(texts)
        self.setCurrentIndex(current)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling past a setting must not change it

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 600))
        super().showPopup()


class Slider(QSlider):
    """From 0 to 1. `moved` is called for the user's changes alone."""

    def __init__(self, name: str, moved: Callable[[float], object], help: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(200)
        self.setSingleStep(2)
        self.setAccessibleName(name)
        self.setToolTip(tooltip(help))
        self.valueChanged.connect(lambda: moved(self.share))

    @property
    def share(self) -> float:
        """The handle's place, from 0 to 1."""
        return self.value() / self.maximum()

    def place(self, share: float) -> None:
        """Move the handle, without telling anyone."""
        with QSignalBlocker(self):
            self.setValue(round(share * self.maximum()))


def check_box(text: str, action: Callable[[], object], help: str = "") -> QCheckBox:
    """A check box that calls `act` when it changes."""
    made = QCheckBox(text)
    made.setToolTip(tooltip(help))
    made.clicked.connect(lambda: action())
    return made


def tabbed(pages: dict[str, QWidget]) -> QTabWidget:
    """The pages as small tabs, by their titles."""
    made = QTabWidget()
    made.setObjectName("views")
    for title, page in pages.items():
        made.addTab(page, title)
    return made


def _box(
    direction: QBoxLayout.Direction, parts: tuple[Part, ...], gap: int, margin: int
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
    return layout


def row(*parts: Part, gap: int = 8, margin: int = 0) -> QBoxLayout:
    """The items side by side."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, gap, margin)


def column(*parts: Part, gap: int = 8, margin: int = 0) -> QBoxLayout:
    """The items one above another."""
    return _box(QBoxLayout.Direction.TopToBottom, parts, gap, margin)


def panel(layout: QLayout, role: str = "") -> QFrame:
    """A widget that holds a layout, styled by its role in the theme."""
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    """A layout that scrolls when it is taller than its place."""
    page = panel(layout)
    page.setObjectName("page")
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(page)
    return area


def split(*parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Panes with their shares of the room."""
    orientation = Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal
    splitter = QSplitter(orientation, handleWidth=8, childrenCollapsible=False)
    for widget, _ in parts:
        splitter.addWidget(widget)
    splitter.setSizes([1000 * share for _, share in parts])
    return splitter


class Card(QFrame):
    """A titled box, with its tools beside the title."""

    def __init__(self, title: str, body: QWidget | QLayout, *tools: Part) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(title)
        self.title = ElidedLabel(title, "title")
        self.setLayout(column(row((self.title, 1), *tools, gap=6), (body, 1), gap=6, margin=10))


def card_around(widget: QWidget) -> Card | None:
    """The innermost card that holds this widget, if any does."""
    parent = widget.parentWidget()
    while parent is not None and not isinstance(parent, Card):
        parent = parent.parentWidget()
    return parent


class Notice(QFrame):
    """A message in place, with buttons for the next step. Hidden while it has nothing to say."""

    def __init__(self, role: str = "error", narrow: bool = False) -> None:
        super().__init__()
        self.setProperty("role", role)
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._buttons = row()
        self.setLayout((column if narrow else row)((self.message, 1), self._buttons, margin=8))
        self.hide()

    def say(self, text: object, *offers: tuple[str, Callable[[], object]]) -> None:
        """Show a message with a link for each offer; or hide, if it is empty."""
        for old in self.findChildren(QPushButton):
            old.hide()
            old.deleteLater()
        for title, action in offers:
            self._buttons.addWidget(button(title, action))
        self.message.setText(str(text))
        self.setVisible(bool(str(text)))


def placeholder(message: QLabel, *buttons: QWidget, role: str = "card") -> QFrame:
    """What an empty view shows: what would fill it, and the button that does so."""
    message.setAlignment(Qt.AlignmentFlag.AlignCenter)
    offers = row(STRETCH, *buttons, STRETCH)
    return panel(column(STRETCH, message, offers, STRETCH, gap=12, margin=24), role)
