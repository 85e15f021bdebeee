"""The list of learners: grouped by family, and searchable by our names and by Weka's."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QTreeWidget, QTreeWidgetItem

from fitbench.engine.learners.base import Learner
from fitbench.engine.meta.catalogue import FAMILIES, LEARNERS
from fitbench.gui.theme import colour
from fitbench.gui.widgets.basic import Choice, column, label

_WIDTH, _HEIGHT = 380, 660
_STYLE = "QTreeView { border: none; } QTreeView::item { height: 20px; }"


class LearnerChoice(Choice):
    """Holds the learners' titles in the catalogue's order. Typing in it starts a search."""

    def showPopup(self) -> None:
        self._open("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_shortcut = event.modifiers() & ~Qt.KeyboardModifier.ShiftModifier
        if event.text().isalnum() and not is_shortcut:
            self._open(event.text())
        else:
            super().keyPressEvent(event)

    def take(self, kind: type[Learner]) -> None:
        """Choose this learner, as a click on it does."""
        index = list(LEARNERS.values()).index(kind)
        self.setCurrentIndex(index)
        self.activated.emit(index)

    def _open(self, search: str) -> None:
        popup, room = _Popup(self, search), self.screen().availableGeometry()
        popup.resize(_WIDTH, min(_HEIGHT, room.height()))
        corner = self.mapToGlobal(QPoint(0, self.height()))
        popup.move(corner.x(), min(corner.y(), room.bottom() + 1 - popup.height()))
        popup.show()


def _squeezed(text: str) -> str:
    """So that “naive bayes” finds NaiveBayes, and “knn” finds k-NN."""
    return "".join(filter(str.isalnum, text.casefold()))


class _Popup(QFrame):
    def __init__(self, choice: LearnerChoice, search: str) -> None:
        super().__init__(choice, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self.setProperty("role", "card")
        self._choice = choice
        self._search = QLineEdit(search, placeholderText="Search, by Weka's names too")
        self._search.setAccessibleName("Search learners")
        self._list = QTreeWidget(columnCount=2)
        self._list.setRootIsDecorated(False)
        self._list.setItemsExpandable(False)
        self._list.setStyleSheet(_STYLE)
        self._list.setAccessibleName("Learners")
        self._list.setHeaderLabels(["Learner", "In Weka"])
        self._list.setIndentation(12)
        self._list.setColumnWidth(0, 200)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._nothing = label("No learner has that name.", "muted")
        self._kinds: dict[QTreeWidgetItem, type[Learner]] = {}
        self.setLayout(column(self._search, self._nothing, (self._list, 1), gap=4, margin=8))
        self._fill(search)
        self._search.textChanged.connect(self._fill)
        self._list.itemClicked.connect(self._take)
        self._search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._take(self._list.currentItem())
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._step(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            super().keyPressEvent(event)

    def _fill(self, search: str) -> None:
        wanted = _squeezed(search.strip().rpartition(".")[2])  # a full Java name ends in the short
        self._kinds.clear()
        self._list.clear()
        exact = []
        for family, kinds in FAMILIES.items():
            heading = self._heading(family)
            for kind in kinds:
                names = kind.title, kind.weka_name, kind.model_fields["kind"].default
                if any(wanted in _squeezed(name) for name in (*names, family)):
                    item = QTreeWidgetItem(heading, [kind.title, kind.weka_name])
                    item.setForeground(1, colour("muted"))
                    self._kinds[item] = kind
                    is_current = not wanted and kind.title == self._choice.currentText()
                    if is_current or (wanted and wanted in map(_squeezed, names)):
                        exact.append(item)
            heading.setHidden(not heading.childCount())
        self._list.expandAll()
        self._nothing.setVisible(not self._kinds)
        if self._kinds:
            self._list.setCurrentItem([*exact, *self._kinds][0])

    def _heading(self, family: str) -> QTreeWidgetItem:
        heading, font = QTreeWidgetItem(self._list, [family]), QApplication.font()
        font.setBold(True)
        heading.setFont(0, font)
        heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
        return heading

    def _step(self, by: int) -> None:
        items, current = list(self._kinds), self._list.currentItem()
        if items:
            place = items.index(current) + by if current in items else 0
            self._list.setCurrentItem(items[place % len(items)])

    def _take(self, item: QTreeWidgetItem | None) -> None:
        if item is not None and item in self._kinds:
            self.close()
            self._choice.take(self._kinds[item])
