"""Text whose columns line up, such as a report or a model."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QToolButton

from fitbench.gui.theme import text_size
from fitbench.gui.widgets.basic import link
from fitbench.gui.widgets.filling import fill_tool


class FixedText(QPlainTextEdit):
    """Read-only, unwrapped, and in a fixed-width font that grows with the window's text."""

    def __init__(self, name: str) -> None:
        super().__init__(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.setAccessibleName(name)
        self._take_text_size()

    def tools(self) -> tuple[QToolButton, ...]:
        """The links that copy it and let it fill the window, for a card's header."""
        return link("Copy", self._copy_all, "Copy the text"), fill_tool(self)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self._take_text_size()

    def _take_text_size(self) -> None:
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setPixelSize(11 * text_size() // 100)
        self.setFont(font)

    def _copy_all(self) -> None:
        QGuiApplication.clipboard().setText(self.toPlainText())
