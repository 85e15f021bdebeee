"""The rows as a table, in which a cell can be corrected and a row deleted."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from fitbench.engine.checks.profile import Profile
from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.numbers import counted
from fitbench.engine.filters.columns import KeptColumns
from fitbench.engine.filters.edits import Edit, with_edit
from fitbench.engine.reports.listing import Listing
from fitbench.engine.reports.predictions import data_listing
from fitbench.gui.carrying import Data
from fitbench.gui.state import State
from fitbench.gui.views.data.correction_dialog import CorrectionDialog
from fitbench.gui.views.data.pane import ProfilePane, allow
from fitbench.gui.views.listing import ListingView
from fitbench.gui.widgets.basic import Card, column, link

_MOST_MADE_COLUMNS = 200  # shown of those that filters make in each fold, such as words


class _RowsView(ListingView):
    """It can keep its place when the data changes, so that one correction can follow another."""

    deletion_wanted = Signal()

    def __init__(self, state: State) -> None:
        super().__init__(state, "Data")
        self.setSelectionBehavior(ListingView.SelectionBehavior.SelectItems)
        self.after_sorting: Callable[[], object] | None = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete:
            self.deletion_wanted.emit()
        else:
            super().keyPressEvent(event)

    def go_to_row(self, row: int) -> None:
        """Select all of one of the table's rows, wherever the order puts it."""
        assert self.listing is not None
        for line in np.flatnonzero(self.listing.lines == row).tolist():
            self.setCurrentIndex(self.cells.index(line, 0))
            self.scrollTo(self.currentIndex(), ListingView.ScrollHint.PositionAtCenter)
            selection = self.selectionModel()
            flags = selection.SelectionFlag
            selection.select(self.currentIndex(), flags.Select | flags.Rows)

    def go_to_line(self, line: int, scrolled: int) -> None:
        """Go back to a line as shown, and to how far down the table was scrolled."""
        last = self.cells.rowCount() - 1
        self.setCurrentIndex(self.cells.index(min(line, last), self.currentIndex().column()))
        self.verticalScrollBar().setValue(scrolled)

    def _show_sorted(self, listing: Listing) -> None:
        super()._show_sorted(listing)
        if self.after_sorting:
            self.after_sorting()
        self.after_sorting = None


class DataPane(ProfilePane):
    """The rows as the filters leave them. A double click corrects a cell."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._table = _RowsView(state)
        self._data: Data | None = None  # that the profile is of
        self._listed: tuple[Data, Listing] | None = None
        self._correct = link("Correct…", self._ask_correction)
        self._delete = link("Delete row", self._delete_row)
        self._table.activated.connect(self._ask_correction)
        self._table.deletion_wanted.connect(self._delete_row)
        self._table.selectionModel().currentChanged.connect(self._offer_tools)
        self._table.cells.modelReset.connect(self._offer_tools)
        self._card = Card("Rows", self._table, self._correct, self._delete, *self._table.tools())
        self.setLayout(column(self._card))

    def show_profile(self, profile: Profile) -> None:
        self._data = self.state.data
        super().show_profile(profile)

    def show_row(self, row: int) -> None:
        """Select one of the profile's rows, and scroll to it."""
        if self.state.tasks.is_working_for(self._table):
            self._table.after_sorting = partial(self._table.go_to_row, row)
        else:
            self._table.go_to_row(row)

    def refresh(self) -> None:
        if self.profile is None or self._data is None:
            return
        table, title = self.profile.table, counted(len(self.profile.table), "row")
        most = len(self._data.table.attributes) + _MOST_MADE_COLUMNS
        if len(table.attributes) > most:
            title += f", {most:,} of {len(table.attributes):,} columns"
            kept = {*range(most), table.class_index, table.group_index or 0}
            table = KeptColumns(tuple(sorted(kept))).apply(table)
        self._card.title.setText(title)
        line, scrolled = self._table.currentIndex().row(), self._table.verticalScrollBar().value()
        if self._listed and self._listed[0].source is self._data.source and line >= 0:
            self._table.after_sorting = partial(self._table.go_to_line, line, scrolled)
        self._listed = self._data, data_listing(table)
        self._table.show_listing(self._listed[1])

    def _offer_tools(self) -> None:
        lack = "" if self._table.currentIndex().isValid() else "Click a cell first."
        allow(self._delete, "Leave this row out. The file is not changed.", lack)
        allow(self._correct, "Give this cell another value", lack or self._why_not_correctable())

    def _chosen_name(self) -> str:
        assert self._table.listing is not None
        return self._table.listing.columns[self._table.currentIndex().column()].title

    def _why_not_correctable(self) -> str:
        if not self._table.currentIndex().column() or self.state.source is None:
            return "Click a cell first."
        if all(each.name != self._chosen_name() for each in self.state.source.attributes):
            return "This column is not in the file. Correct the cells that it is worked out from."
        return ""

    def _ask_correction(self) -> None:
        if not self._correct.isEnabled():
            self.state.told.emit(self._why_not_correctable())
            return
        name = self._chosen_name()

        def ask(data: Data, row: int) -> None:
            start = Edit.of(data.source, row, name)
            earlier = [
                each for each in data.preparation.edits if (each.row, each.name) == (row, name)
            ]
            start = earlier[0] if earlier else start.changed(value=start.was)
            CorrectionDialog(self, self.state, start).open()

        self._with_chosen_row(ask)

    def _delete_row(self) -> None:
        def delete(data: Data, row: int) -> None:
            edits = with_edit(data.preparation.edits, Edit.of(data.source, row))
            self.state.prepare("Delete a row", data.preparation.changed(edits=edits))

        self._with_chosen_row(delete)

    def _with_chosen_row(self, action: Callable[[Data, int], None]) -> None:
        """Find the chosen row in the table as read. Nothing is done while the view is behind."""
        shown, line = self._table.listing, self._table.currentIndex().row()
        if shown is None or self._listed is None or line < 0:
            return
        data, listing = self._listed

        def act(rows: Ints) -> None:
            if data.table is self.state.table and shown.columns is listing.columns:
                action(data, int(rows[shown.lines[line]]))

        self.state.tasks.start(
            lambda _: data.preparation.previewed_rows(data.source), act, owner=self
        )
