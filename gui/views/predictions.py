"""The selected run's answer for each row: those it was tested on, or a new file's."""

from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.files import ReadOptions
from fitbench.engine.predict import Classified, predict_file
from fitbench.engine.reports.listing import Listing
from fitbench.engine.reports.predictions import (
    OUTCOME,
    OUTCOMES,
    RowSet,
    new_listing,
    tested_case,
    tested_listing,
)
from fitbench.engine.result import Result
from fitbench.engine.studies.explain.case import Case
from fitbench.gui.importing import answers_to
from fitbench.gui.state import State
from fitbench.gui.theme import blend, colour
from fitbench.gui.views.base import RunView
from fitbench.gui.views.listing import ListingView
from fitbench.gui.widgets.basic import STRETCH, Card, Choice, Notice, button, column, row, tooltip
from fitbench.gui.widgets.dialogs import ask_to_open

Source = RowSet | Classified | None
"""Some of the run's rows, a new file's predictions, or all the tested rows."""

_TONES = dict(zip(OUTCOMES[1:], ("wrong", "faint"), strict=True))


class PredictionsView(RunView):
    """A line for each row, from which Explain is one click away."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "Each row's prediction appears")
        self._applied: WeakKeyDictionary[Result, Classified] = WeakKeyDictionary()
        self._sources: list[Source] = []
        self._source: Source = state.rows
        self.table = ListingView(state, "Predictions", _shade)
        self.rows = Choice("Rows to show", 40)
        self.rows.setMinimumWidth(140)
        self.rows.activated.connect(lambda index: self._turn_to(self._sources[index]))
        self.errors = QCheckBox("Errors only")
        self.errors.clicked.connect(self.invalidate)
        help = "Train on all rows, and classify the rows of another file"
        apply = button("Apply to a new file…", self._apply, help)
        help = "Show each attribute's part in the selected row's answer"
        self._why = button("Why this row?", self._explain, help)
        self.table.doubleClicked.connect(self._explain)
        self._notice, self._notes = Notice(), Notice("note")
        controls = row(self.rows, self.errors, STRETCH, self._why, apply, gap=12)
        body = column(controls, self._notice, self._notes, (self.table, 1))
        self._card = Card("Predictions", body, *self.table.tools())
        self.body.setLayout(column(self._card))
        state.selection_changed.connect(self._notice.hide)
        state.rows_changed.connect(lambda: self._turn_to(state.rows))

    def show_run(self, result: Result) -> None:
        offered = self.state.rows, self._applied.get(result)
        self._sources = [None, *(source for source in offered if source is not None)]
        source = self._source = self._source if self._source in self._sources else None
        self.rows.offer([*map(_title, self._sources)], self._sources.index(source))
        is_new = isinstance(source, Classified)
        notes = source.notes[-4:] if isinstance(source, Classified) else ()
        self._notes.say(" ".join(notes), ("Dismiss", self._notes.hide))
        self.errors.setEnabled(not is_new)
        help = "A new file is not scored." if is_new else "Only rows with a wrong answer, or none."
        self.errors.setToolTip(tooltip(help))
        errors = self.errors.isChecked()

        def work() -> Listing:
            if isinstance(source, Classified):
                return new_listing(source)
            return tested_listing(result, source, errors)

        self.state.tasks.compute(self, work, partial(self._show, result))

    def _show(self, result: Result, listing: Listing) -> None:
        count = counted(len(listing), "row")
        self._card.title.setText(f"Predictions of {self.state.title_of(result)}: {count}")
        self.table.show_listing(listing)
        self._why.setEnabled(bool(len(listing)))

    def _explain(self) -> None:
        result, listing, source = self.state.selected, self.table.listing, self._source
        is_stale = any(map(self.state.tasks.is_working_for, (self, self.table)))
        if result is None or not listing or is_stale:
            return
        line = int(listing.lines[max(self.table.currentIndex().row(), 0)])
        if isinstance(source, Classified):
            self.state.explain(result, Case(source.prepared, line))
        else:
            self.state.explain(result, tested_case(result, source, line))

    def _turn_to(self, source: Source) -> None:
        self._source = source
        self.errors.setChecked(False)
        self.invalidate()

    def _apply(self) -> None:
        if (result := self.state.selected) and (path := ask_to_open(self, "Apply to a new file")):
            self._predict(result, path, ReadOptions())

    def _predict(self, result: Result, path: Path, options: ReadOptions) -> None:
        def keep(classified: Classified) -> None:
            self._applied[result] = classified
            self._turn_to(self._applied[result])

        def refuse(error: InputError) -> None:
            offers = answers_to(error, options, partial(self._predict, result, path))
            self._notice.say(error, *offers, ("Dismiss", self._notice.hide))

        self._notice.hide()
        work = partial(predict_file, result, path, self.state.workers, options=options)
        self.state.tasks.queue(work, keep, refuse)


def _title(source: Source) -> str:
    if isinstance(source, Classified):
        return f"New file: {source.table.name}"
    return f"Rows: {source.title}" if source else "All tested rows"


def _shade(listing: Listing, line: int, column: int) -> QColor | None:
    cells = listing.columns[column]
    if cells.title == OUTCOME and (tone := _TONES.get(cells.text(listing.lines[line]))):
        return blend(colour("surface"), colour(tone), 0.35)
    return None
