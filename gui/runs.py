"""The list of finished runs, beside every tab."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeySequence, QPainter, QShortcut
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from fitbench.engine.core.numbers import counted, fixed, percent
from fitbench.engine.data.origin import source_file
from fitbench.engine.reports.tables import run_information
from fitbench.engine.result import Result
from fitbench.gui.state import State
from fitbench.gui.theme import colour
from fitbench.gui.widgets.basic import STRETCH, Card, column, label, link, row, tooltip
from fitbench.gui.widgets.grid import Index

_FIGURE, _DETAIL = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


class RunList(QWidget):
    """The runs, the newest first. The one selected here is shown in every view."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.list = QListWidget()
        self.list.setAccessibleName("Runs")
        self.list.setItemDelegate(_TwoLines(self))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(lambda row: state.select(state.runs[-1 - row]))
        delete_key = QShortcut(QKeySequence.StandardKey.Delete, self.list, self._delete)
        delete_key.setContext(Qt.ShortcutContext.WidgetShortcut)
        self._empty = label("Each run that you start is listed here.", "muted", wrap=True)
        self._tools = (
            link("Use settings", self._use_settings, "Apply this run's recipe to the open data"),
            link("Delete", self._delete, "Remove this run from the list"),
        )
        tools = row(self._tools[0], STRETCH, self._tools[1], gap=0)
        self._back = link(
            "Go back to its data", self._use_data, "Open this run's own data, with its recipe"
        )
        parts = column(self._empty, (self.list, 1), column(row(self._back, STRETCH), tools, gap=0))
        self.setLayout(column(Card("Runs", parts)))
        self.setFixedWidth(200)
        state.runs_changed.connect(self._refill)
        state.data_changed.connect(self._refill)
        state.selection_changed.connect(self._show_selection)
        self._refill()

    def _refill(self) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
            for result in reversed(self._state.runs):
                self.list.addItem(_item(result, self._state))
        self._empty.setVisible(not self._state.runs)
        for tool in self._tools:
            tool.setVisible(bool(self._state.runs))
        self._show_selection()

    def _show_selection(self) -> None:
        selected = self._state.selected
        self._back.setVisible(selected is not None and not self._state.has_data_of(selected))
        newest_first = self._state.runs[::-1]
        if self._state.selected in newest_first:
            with QSignalBlocker(self.list):
                self.list.setCurrentRow(newest_first.index(self._state.selected))

    def _use_settings(self) -> None:
        if self._state.selected:
            self._state.use_settings_of(self._state.selected)
            self._state.page_wanted.emit("Classify")

    def _use_data(self) -> None:
        if self._state.selected:
            self._state.use_data_of(self._state.selected)

    def _delete(self) -> None:
        if self._state.selected:
            self._state.delete(self._state.selected)


def _item(result: Result, state: State) -> QListWidgetItem:
    item, method = QListWidgetItem(state.title_of(result)), result.recipe.test.summary
    if result.is_on_training:
        method = "optimistic"
    elif result.overlap:
        method = counted(result.overlap.new, "new row")
    cost = result.recipe.costs and f"TC {fixed(result.total_cost, 1)}"
    item.setData(_FIGURE, cost or percent(result.scores.accuracy))
    name = result.table.name
    is_of_open_file = state.source is not None and source_file(state.source) == source_file(
        result.source
    )
    if is_of_open_file and not state.has_data_of(result):
        name = f"other version of {name}"
    item.setData(_DETAIL, f"{name} · {method.replace('cross-validation', 'CV')}")
    item.setToolTip(tooltip("\n".join(map(": ".join, run_information(result).rows))))
    item.setSizeHint(QSize(0, 46))
    return item


class _TwoLines(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("selection"))
            painter.drawRoundedRect(option.rect.adjusted(0, 1, 0, -1), 6, 6)
        area = option.rect.adjusted(6, 5, -6, -5)
        metrics = option.fontMetrics
        align = Qt.AlignmentFlag
        room = area.width() - metrics.horizontalAdvance(index.data(_FIGURE)) - 6
        for text, width, place, tone in (
            (index.data(), room, align.AlignTop, "text"),
            (index.data(_FIGURE), area.width(), align.AlignTop | align.AlignRight, "text"),
            (index.data(_DETAIL), area.width(), align.AlignBottom, "muted"),
        ):
            painter.setPen(colour(tone))
            painter.drawText(
                area, place, metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)
            )
        painter.restore()
