"""A table of up to millions of rows, which sorts, copies and exports in the background."""

import io
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent

from fitbench.engine.errors import InputError
from fitbench.engine.progress import Progress
from fitbench.engine.reports.listing import Listing
from fitbench.gui.state import State
from fitbench.gui.widgets.dialogs import ask_to_save
from fitbench.gui.widgets.grid import GridView

MOST_COPIED_CELLS = 1_000_000
Decorate = Callable[[Listing, int, int], QColor | None]
"""A colour for the listing's cell at a shown row and column."""


class ListingView(GridView):
    """A click on a header sorts by it, and so does Space on a cell."""

    def __init__(self, state: State, name: str, shade: Decorate) -> None:
        super().__init__(name)
        self._state, self._shade = state, shade
        self._unsorted: Listing | None = None
        self.listing: Listing | None = None
        self.cells.text_columns = 0
        self.setSelectionMode(GridView.SelectionMode.SingleSelection)
        header = self.horizontalHeader()
        header.sectionPressed.disconnect()  # or a click would select a million cells
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._sort)

    def show_listing(self, listing: Listing) -> None:
        """It keeps the order chosen for a listing with the same columns."""
        header, before = self.horizontalHeader(), self._unsorted
        self._unsorted = listing
        if before is None or before.header != listing.header:
            with QSignalBlocker(header):
                header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        self._sort(header.sortIndicatorSection(), header.sortIndicatorOrder())

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        if (listing := self._unsorted) is not None:
            descending = order == Qt.SortOrder.DescendingOrder
            self._state.tasks.compute(
                self, lambda: listing.sorted_by(column, descending), self._show_sorted
            )

    def _show_sorted(self, listing: Listing) -> None:
        self.listing, column = listing, self.currentIndex().column()
        across = self.horizontalScrollBar().value()
        self.show_grid(listing.grid(), partial(self._shade, listing))
        self.setCurrentIndex(self.cells.index(0, column))
        self.scrollToTop()
        self.horizontalScrollBar().setValue(across)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        header, column = self.horizontalHeader(), self.currentIndex().column()
        if event.key() == Qt.Key.Key_Space and column >= 0:
            up, down = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
            turn = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (column, up)
            header.setSortIndicator(column, down if turn else up)
        else:
            super().keyPressEvent(event)

    def copy(self) -> None:
        if (listing := self.listing) is None:
            return

        def as_text(progress: Progress) -> str:
            if len(listing) * len(listing.columns) > MOST_COPIED_CELLS:
                raise InputError(
                    f"The clipboard takes up to {MOST_COPIED_CELLS:,} cells, and this table has "
                    "more. Export it instead."
                )
            text = io.StringIO()
            listing.write(text, "\t", progress)
            return text.getvalue()

        self._state.tasks.start(as_text, QGuiApplication.clipboard().setText)

    def export(self) -> None:
        if (listing := self.listing) is None:
            return
        if path := ask_to_save(
            self, "Export table", f"{listing.title} {self.accessibleName()}", {".csv": "CSV"}
        ):
            self._state.tasks.start(
                partial(listing.save, path), lambda _: self._state.told.emit(f"Saved {path}")
            )
