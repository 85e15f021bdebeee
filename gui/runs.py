"""The list of finished runs, beside every tab."""

from collections.abc import Hashable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from fitbench.engine.core.numbers import counted
from fitbench.engine.data.origin import data_set_of, source_file
from fitbench.engine.reports.tables import run_information
from fitbench.engine.result import Result
from fitbench.gui.run_entries import DETAIL, HEADING, SCORE, RunEntries
from fitbench.gui.state import State
from fitbench.gui.theme import fix_width
from fitbench.gui.widgets.basic import STRETCH, Card, column, label, link, row, tooltip


class RunList(QWidget):
    """The runs under their data sets, the newest first. The selected one is shown in every view."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._listed: list[Result] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Runs")
        entries = RunEntries(self.list)
        entries.renamed.connect(self._take_name, Qt.ConnectionType.QueuedConnection)
        self.list.setItemDelegate(entries)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # Not the current row, which the list also sets when it only gains the focus.
        self.list.itemSelectionChanged.connect(self._select)
        delete_key = QShortcut(QKeySequence.StandardKey.Delete, self.list, self._delete)
        delete_key.setContext(Qt.ShortcutContext.WidgetShortcut)
        self._empty = label("Each run that you start is listed here.", "muted", wrap=True)
        self._tools = {
            link("Use settings", self._use_settings): "Apply this run's recipe to the open data",
            link("Rename", self._rename): "Give this run a name of your own (F2)",
            link("Delete", self._delete): "Remove this run from the list",
        }
        self._back = link(
            "Go back to its data", self._use_data, "Open this run's own data, with its recipe"
        )
        use, rename, delete = self._tools
        tools = column(row(self._back, STRETCH), row(use, STRETCH), gap=0)
        tools.addLayout(row(rename, STRETCH, delete, gap=0))
        self.setLayout(column(Card("Runs", column(self._empty, (self.list, 1), tools))))
        fix_width(self, 200)
        state.runs_changed.connect(self._refill)
        state.data_changed.connect(self._refill)
        state.selection_changed.connect(self._show_selection)
        self._refill()

    def _refill(self) -> None:
        groups: dict[Hashable, list[Result]] = {}
        for result in reversed(self._state.runs):
            key = data_set_of(result.source), result.table.class_attribute.name
            groups.setdefault(key, []).append(result)
        self._listed = [result for group in groups.values() for result in group]
        with QSignalBlocker(self.list):
            self.list.clear()
            for group in groups.values():
                items = [_item(result, self._state) for result in group]
                items[0].setData(HEADING, _heading(group[0], self._state))
                for item in items:
                    self.list.addItem(item)
        self._empty.setVisible(not self._listed)
        for tool in self._tools:
            tool.setVisible(bool(self._listed))
        self._show_selection()

    def _show_selection(self) -> None:
        selected = self._state.selected
        self._back.setVisible(selected is not None and not self._state.has_task_of(selected))
        for tool, help in self._tools.items():
            tool.setEnabled(selected is not None)
            tool.setToolTip(help if selected else "Select a run first")
        with QSignalBlocker(self.list):
            if selected in self._listed:
                self.list.setCurrentRow(self._listed.index(selected))
                self.list.currentItem().setSelected(True)
            else:
                self.list.clearSelection()

    def _select(self) -> None:
        places = [index.row() for index in self.list.selectedIndexes()]
        if places:
            self._state.select(self._listed[places[0]])
        else:
            self._show_selection()

    def _use_settings(self) -> None:
        if self._state.selected:
            self._state.use_settings_of(self._state.selected)
            self._state.page_wanted.emit("Classify")

    def _use_data(self) -> None:
        if self._state.selected:
            self._state.use_data_of(self._state.selected)

    def _rename(self) -> None:
        self.list.editItem(self.list.currentItem())

    def _take_name(self, place: int, name: str) -> None:
        self._state.rename(self._listed[place], name)

    def _delete(self) -> None:
        if self._state.selected:
            self._state.delete(self._state.selected)


def _heading(result: Result, state: State) -> str:
    """The run's data set, with what tells it from the others of that name."""
    name, target = result.table.name, result.table.class_attribute.name
    path = source_file(result.source)
    namesakes = [run for run in state.runs if run.table.name == name]
    if any(source_file(run.source) != path for run in namesakes):
        name = f"{path.parent.name}/{path.name}"
    is_of_open_file = state.source is not None and source_file(state.source) == path
    if is_of_open_file and not state.has_data_of(result):
        name = f"other version of {name}"
    if any(run.table.class_attribute.name != target for run in namesakes):
        name = f"{name}, class: {target}"
    return name


def _item(result: Result, state: State) -> QListWidgetItem:
    method = result.recipe.test.summary
    if result.is_on_training:
        method = "on training rows: optimistic"
    elif result.overlap:
        method = counted(result.overlap.new, "new row")
    item = QListWidgetItem(state.title_of(result))
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    item.setData(SCORE, result.score_in_words)
    costs = result.recipe.costs
    item.setData(DETAIL, f"{method}\n{costs.summary}" if costs else method)
    item.setToolTip(tooltip("\n".join(map(": ".join, run_information(result).rows))))
    return item
