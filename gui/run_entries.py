"""How one run is drawn in the list, and how its name is edited there."""

from PySide6.QtCore import QAbstractItemModel, QMargins, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QLineEdit,
    QListWidget,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from fitbench.gui.theme import colour
from fitbench.gui.widgets.grid import Index

NAME = Qt.ItemDataRole.DisplayRole
HEADING, SCORE, DETAIL = range(Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 3)
"""The roles of an entry's other texts. Only a data set's first run has a heading."""

_PADDING = QMargins(6, 4, 4, 4)
_LONGEST_NAME = 120


class RunEntries(QStyledItemDelegate):
    """Draws the texts one below another, each on as many lines as it needs."""

    renamed = Signal(int, str)  # the entry's place, and the name as typed

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, self._areas(index, 0)[DETAIL].bottom() + _PADDING.bottom() + 3)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        areas = self._areas(index, option.rect.top())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("selection"))
            painter.drawRoundedRect(areas[NAME].united(areas[DETAIL]) + _PADDING, 6, 6)
        for role, area in areas.items():
            text = index.data(role)
            painter.setFont(self._font(role))
            painter.setPen(colour("muted" if role in (HEADING, DETAIL) else "text"))
            painter.drawText(area, self._wrapping(role, text, area.width()), text)
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent, maxLength=_LONGEST_NAME, placeholderText="Automatic name")
        editor.setAccessibleName("Name of the run")
        return editor

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        editor.setGeometry(self._areas(index, option.rect.top())[NAME] + _PADDING)

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        if editor.isModified():
            self.renamed.emit(index.row(), editor.text())

    def _font(self, role: int) -> QFont:
        font = self._view.font()
        if role in (HEADING, NAME):
            font.setWeight(QFont.Weight.DemiBold)
        if role == DETAIL:
            font.setPointSizeF(font.pointSizeF() * 0.92)
        return font

    def _wrapping(self, role: int, text: str, width: int) -> int:
        """Between words, unless one of them is too long for a line."""
        metrics = QFontMetrics(self._font(role))
        if any(metrics.horizontalAdvance(word) > width for word in text.split()):
            return Qt.TextFlag.TextWrapAnywhere
        return Qt.TextFlag.TextWordWrap

    def _areas(self, index: Index, top: int) -> dict[int, QRect]:
        """Where each text goes, by its role."""
        width = self._view.viewport().width() - _PADDING.left() - _PADDING.right()
        areas = {}
        for role in HEADING, NAME, SCORE, DETAIL:
            text = index.data(role)
            if not text:
                continue
            if role == HEADING and index.row():
                top += 10
            if role == NAME:
                top += _PADDING.top() + 2
            metrics = QFontMetrics(self._font(role))
            room = QRect(0, 0, width, 0)
            height = metrics.boundingRect(room, self._wrapping(role, text, width), text).height()
            areas[role] = QRect(_PADDING.left(), top, width, height)
            top += height
        return areas
