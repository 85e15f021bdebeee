"""A table of up to millions of rows, which sorts, copies and exports in the background."""

import io
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress
from fitbench.engine.reports.listing import Listing
from fitbench.gui.state import State
from fitbench.gui.widgets.clipboard import CopiedTable
from fitbench.gui.widgets.dialogs import TABLE_KINDS, ask_to_save
from fitbench.gui.widgets.grid import GridView

MOST_COPIED_CELLS = 1_000_000
Decorate = Callable[[Listing, int, int], QColor | None]
"""A colour for the listing's cell at a shown row and column."""


class ListingView(GridView):
    """A click on a header sorts by it, and so does Space on a cell."""

    def __init__(self, state: State, name: str, shade: Decorate = lambda *_: None) -> None:
        super().__init__(name)
        self._state, self._shade = state, shade
        self._unsorted: Listing | None = None
        self.listing: Listing | None = None
        self._order = 0, False  # the column, and whether descending
        self.cells.text_columns = 0
        self.setTextElideMode(Qt.TextElideMode.ElideRight)  # a long cell is a sentence
        self.setSelectionMode(GridView.SelectionMode.SingleSelection)
        header = self.horizontalHeader()
        header.sectionPressed.disconnect()  # or a click would select a million cells
        header.sectionClicked.connect(self._sort_by)

    def show_listing(self, listing: Listing) -> None:
        """It keeps the order chosen for a listing with the same columns."""
        if self._unsorted is None or self._unsorted.header != listing.header:
            self._order = 0, False
        self._unsorted = listing
        self._sort()

    def _sort_by(self, column: int) -> None:
        self._order = column, self._order == (column, False)
        self._sort()

    def _sort(self) -> None:
        if self._unsorted is not None:
            work = partial(self._unsorted.sorted_by, *self._order)
            self._state.tasks.compute(self, work, self._show_sorted)

    def _show_sorted(self, listing: Listing) -> None:
        self.listing, header, (column, descending) = listing, listing.header, self._order
        header[column] = f"{'↓' if descending else '↑'} {header[column]}"
        current, across = self.currentIndex().column(), self.horizontalScrollBar().value()
        self.show_grid(replace(listing.grid(), header=header), partial(self._shade, listing))
        self.setCurrentIndex(self.cells.index(0, current))
        self.scrollToTop()
        self.horizontalScrollBar().setValue(across)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._sort_by(self.currentIndex().column())
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        if (listing := self.listing) is None:
            return

        def copied(progress: Progress) -> CopiedTable:
            if len(listing) * len(listing.columns) > MOST_COPIED_CELLS:
                raise InputError(
                    f"The clipboard takes up to {MOST_COPIED_CELLS:,} cells, and this table has "
                    "more. Export it instead."
                )
            text = io.StringIO()
            listing.write(text, "\t", progress)
            return CopiedTable.of(text.getvalue(), listing.grid(), listing.text_columns)

        self._state.tasks.start(copied, CopiedTable.put)

    def export(self) -> None:
        if (listing := self.listing) is None:
            return
        if path := ask_to_save(
            self, "Export table", f"{listing.title} {self.accessibleName()}", TABLE_KINDS
        ):
            self._state.tasks.start(
                partial(listing.save, path), lambda _: self._state.told.emit(f"Saved {path}")
            )
