"""Asking which other data sets a project is to hold."""

from collections.abc import Collection, Hashable, Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from fitbench.engine.core.numbers import counted
from fitbench.engine.data.origin import source_file
from fitbench.engine.data.table import Table
from fitbench.engine.result import Result
from fitbench.gui.widgets.basic import label, tooltip
from fitbench.gui.widgets.dialogs import Dialog


class DataSetsDialog(Dialog):
    """A tick box for each data set, other than the open one, that has runs."""

    def __init__(
        self,
        parent: QWidget,
        current: Table,
        others: Mapping[Hashable, Sequence[Result]],
        ticked: Collection[Hashable],
        is_leaving: bool,
    ) -> None:
        super().__init__(parent, "Data in the project", "Save")
        self._keys = list(others)
        self._list = QListWidget()
        self._list.setSpacing(4)
        self._list.setAccessibleName("Other data sets")
        for key, runs in others.items():
            item = QListWidgetItem(_title(runs, current), self._list)
            item.setToolTip(tooltip(str(source_file(runs[0].source))))
            item.setCheckState(Qt.CheckState.Checked if key in ticked else Qt.CheckState.Unchecked)
        question = (
            f"The project will hold a copy of {source_file(current).name}, with its runs. "
            "Tick any other data that it should hold too."
        )
        fate = "will be lost" if is_leaving else "stay in this window, unsaved"
        self.fill(
            label(question, wrap=True),
            (self._list, 1),
            label(f"The runs on data that is not ticked {fate}.", wrap=True),
        )
        self.resize(520, 240)

    @property
    def ticked(self) -> set[Hashable]:
        """The keys of the data sets that the user has ticked."""
        return {
            key
            for place, key in enumerate(self._keys)
            if self._list.item(place).checkState() == Qt.CheckState.Checked
        }


def _title(runs: Sequence[Result], current: Table) -> str:
    source = runs[0].source
    name = source_file(source).name
    if source_file(source) == source_file(current):
        name += ", another version"
    return f"{name} ({counted(len(source), 'row')}, {counted(len(runs), 'run')})"
