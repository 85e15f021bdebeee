"""The header: which data the tab beneath it shows, and its class."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QTabWidget

from fitbench.engine.core.numbers import counted
from fitbench.engine.data.origin import source_file
from fitbench.engine.data.table import Table
from fitbench.engine.result import Result
from fitbench.gui import best_model
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import STRETCH, Choice, ElidedLabel, button, label, row, tooltip

_ROOM_FOR_NAME = 150  # in pixels: the other parts give way first


class DataBar(View):
    """The table's name and size, a box to choose its class, and the button that runs Auto.

    Above a run's results it names that run's data, and says so if the open data is other.
    """

    def __init__(self, state: State, tabs: QTabWidget) -> None:
        super().__init__(state, state.data_changed, state.selection_changed, tabs.currentChanged)
        self._tabs = tabs
        self._name, self._size = ElidedLabel(role="title"), label(role="muted")
        self._name.setAccessibleName("Data shown")
        self._aside = ElidedLabel(role="aside")
        self.target = Choice("Class", 16)
        self.target.setMinimumWidth(90)
        self.target.activated.connect(self._choose_class)
        find = button(best_model.TITLE, lambda: best_model.find_best_model(state), best_model.HELP)
        self.setLayout(row(STRETCH, self._aside, self._name, self._size, self.target, find, gap=6))
        self.setContentsMargins(0, 0, 0, 6)

    def sizeHint(self) -> QSize:
        beside_tabs = self._tabs.width() - self._tabs.tabBar().sizeHint().width() - 16
        return QSize(beside_tabs, super().sizeHint().height())

    def refresh(self) -> None:
        if self.state.table is None:
            return
        table, aside, can_choose = self.state.table, "", True
        result = self.state.selected
        if result and self._tabs.currentIndex() > 0:
            aside = self._what_is_open(result, table)
            has_same_class = _class_of(result.table) == _class_of(table)
            can_choose = has_same_class and self._is_of_open_file(result)
            shown = result.table
        else:
            shown = table
        self._name.setText(shown.name)
        self._name.setMinimumWidth(0)  # or its hint would be at least the last name's width
        self._name.setMinimumWidth(min(self._name.sizeHint().width(), _ROOM_FOR_NAME))
        self._size.setText(f"·  {counted(len(shown), 'row')}  ·  class:")
        self._aside.setText(aside)
        self._aside.setVisible(bool(aside))
        offered = table if can_choose else shown
        self.target.offer([each.name for each in offered.attributes], offered.class_index)
        self.target.setEnabled(can_choose)
        help = "The attribute to predict" if can_choose else f"The selected run's class. {aside}."
        self.target.setToolTip(tooltip(help))

    def _is_of_open_file(self, result: Result) -> bool:
        return source_file(result.source) == source_file(self.state.data.source)

    def _what_is_open(self, result: Result, table: Table) -> str:
        """How the open data differs from the run's, or "" if the header fits both."""
        if not self._is_of_open_file(result):
            return f"New runs use {table.name}"
        if _class_of(result.table) != _class_of(table):
            return f"New runs predict {_class_of(table)}"
        if not self.state.has_data_of(result):
            return "New runs use another version"
        if len(result.table) != len(table):
            return f"New runs use {counted(len(table), 'row')}"
        return ""

    def _choose_class(self) -> None:
        preparation = self.state.recipe.preparation
        name = self.target.currentText()
        self.state.prepare("Choose the class", preparation.changed(class_name=name, positive=None))


def _class_of(table: Table) -> str:
    return table.class_attribute.name
