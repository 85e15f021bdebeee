"""The list of edits and filters."""

from functools import partial

from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QToolButton

from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.table import Table
from fitbench.engine.filters.base import Filter
from fitbench.engine.filters.catalogue import FILTERS
from fitbench.engine.filters.formulas.column import Formula
from fitbench.engine.filters.lab_values import LabValues
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.views.data.correction_dialog import CorrectionDialog
from fitbench.gui.views.data.filter_dialog import IN_FOLDS, FilterDialog
from fitbench.gui.views.data.formula_dialog import FormulaDialog
from fitbench.gui.views.data.pane import allow
from fitbench.gui.views.data.step_dialog import StepDialog
from fitbench.gui.widgets.basic import Card, column, label, link, tooltip

_AFTER_LEARNING = (
    "It follows a filter that learns from data, so it runs in each training fold. Tested rows are "
    "never dropped."
)
_EDIT = "It comes before every filter. The file is not changed, nor is any test file."


class FiltersCard(View):
    """The edits to single rows, and then the filters, in the order in which they run."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.data_changed)
        self.list = QListWidget()
        self.list.setAccessibleName("Filters")
        self.list.itemActivated.connect(self._edit)
        self.list.currentRowChanged.connect(self._offer_tools)
        self._summaries: list[str] = []
        self._empty = label("No filters. The file itself is never changed.", "muted", wrap=True)
        add = link("Add a filter ▾", lambda: None)
        add.setMenu(self._menu())
        add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._editor, self._remover = link("Edit…", self._edit), link("Remove", self._remove)
        self._undo = link("Undo", state.history.undo)
        body = column(self._empty, (self.list, 1))
        self.setLayout(column(Card("Filters", body, add, self._editor, self._remover, self._undo)))
        state.history.canUndoChanged.connect(self._offer_undo)
        self._offer_undo(state.history.canUndo())

    def refresh(self) -> None:
        preparation = self.state.recipe.preparation
        self.list.clear()
        for edit in preparation.edits:
            self._list(edit.summary, "", _EDIT)
        for each in preparation.once:
            self._list(each.summary, "", each.help)
        for each in preparation.in_each_fold:
            where = "  (training rows only)" if each.drops_rows else "  (in each fold)"
            self._list(each.summary, where, IN_FOLDS if each.learns else _AFTER_LEARNING)
        summaries = [each.summary for each in (*preparation.edits, *preparation.filters)]
        new = [place for place, text in enumerate(summaries) if text not in self._summaries]
        self._summaries = summaries
        self.list.setCurrentRow(max(new, default=len(summaries) - 1))
        self._empty.setVisible(not summaries)
        self._offer_tools()

    def _list(self, summary: str, where: str, help: str) -> None:
        QListWidgetItem(summary + where, self.list).setToolTip(tooltip(f"{summary}\n{help}"))

    def _offer_tools(self) -> None:
        """A tool that does not apply is disabled and not hidden, so that the others stay put."""
        lack = "There is no filter yet." if self.list.currentRow() < 0 else ""
        allow(self._remover, "Remove the chosen step", lack)
        if not lack and not self._has_settings(self.list.currentRow()):
            lack = "This step has no settings."
        allow(self._editor, "Change the chosen step", lack)

    def _offer_undo(self, can_undo: bool) -> None:
        lack = "" if can_undo else "There is nothing to take back."
        allow(self._undo, "Take back the last change (Ctrl+Z)", lack)

    def _has_settings(self, line: int) -> bool:
        preparation = self.state.recipe.preparation
        editable = [each.name is not None for each in preparation.edits]
        editable += [bool(each.displays()) for each in preparation.filters]
        return any(editable[line : line + 1])

    def _menu(self) -> QMenu:
        menu, last = QMenu(self, toolTipsVisible=True), (False, False)
        for kind in FILTERS:
            if (kind.learns, kind.drops_rows) != last:
                menu.addSeparator()
            last = kind.learns, kind.drops_rows
            action = menu.addAction(kind.title + ("…" if kind.displays() else ""))
            action.setToolTip(kind.help)
            action.triggered.connect(partial(self._add, kind))
        return menu

    def _add(self, kind: type[Filter]) -> None:
        preparation = self.state.recipe.preparation
        needs_raw_values = kind in (Formula, LabValues)
        place = len(preparation.once if needs_raw_values else preparation.filters)
        if kind.displays():
            self._ask(slice(place, place), kind())
        else:
            filters = (*preparation.filters, kind())
            self.state.prepare(kind.title, preparation.changed(filters=filters))

    def _edit(self) -> None:
        preparation, line = self.state.recipe.preparation, self.list.currentRow()
        if not self._has_settings(line):
            return
        place = line - len(preparation.edits)
        if place < 0:
            CorrectionDialog(self, self.state, preparation.edits[line]).open()
        else:
            self._ask(slice(place, place + 1), preparation.filters[place])

    def _ask(self, places: slice, start: Filter) -> None:
        """Ask for the filter that is to stand in these places."""
        source, preparation = self.state.data.source, self.state.recipe.preparation
        before = preparation.with_filters(preparation.filters[: places.start])

        def table_before(_: object) -> Table:
            table = before.apply(source)
            return table if class_problem(table) else before.preview(table)

        def put(new: Filter, dialog: StepDialog) -> None:
            dialog.attempt(self.state, self.state.recipe.preparation.replacing(places, new))

        def ask(table: Table) -> None:
            if isinstance(start, Formula):
                FormulaDialog(self, self.state.tasks, table, start, put).open()
            else:
                FilterDialog(self, table, start, put).open()

        self.state.tasks.start(table_before, ask, owner=self)

    def _remove(self) -> None:
        preparation, line = self.state.recipe.preparation, self.list.currentRow()
        edits, filters = list(preparation.edits), list(preparation.filters)
        if line < len(edits):
            del edits[line]
        else:
            del filters[line - len(edits)]
        self.state.prepare("Remove a step", preparation.with_filters(filters).changed(edits=edits))
