"""A model that was handed over: what it is, and its answers for a file."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QStackedWidget, QWidget

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.files import ReadOptions
from fitbench.engine.predict import Classified
from fitbench.engine.project.model_file import ExportedModel
from fitbench.engine.reports.model_card import Fact
from fitbench.engine.reports.predictions import new_listing
from fitbench.gui.importing import answers_to
from fitbench.gui.state import State
from fitbench.gui.views.listing import ListingView
from fitbench.gui.widgets.basic import (
    STRETCH,
    Card,
    ElidedLabel,
    Notice,
    button,
    column,
    label,
    placeholder,
    row,
    scrolling,
    split,
)
from fitbench.gui.widgets.dialogs import ask_to_open

_MOST_LISTED = 100  # columns or classes


class ModelPage(QWidget):
    """It takes the place of the tabs until it is closed, and leaves the open project alone."""

    def __init__(
        self, state: State, name: str, exported: ExportedModel, close: Callable[[], object]
    ) -> None:
        super().__init__()
        self.name, self._state, self._exported = name, state, exported
        self._error, self._notes = Notice(), Notice("note")
        self._table = ListingView(state, "Predictions")
        invitation = "Drop a data file here, or choose one, to get the answer for each of its rows."
        self._answers = QStackedWidget()
        self._answers.addWidget(placeholder(label(invitation, "muted", wrap=True), role=""))
        self._answers.addWidget(self._table)
        self._tools = self._table.tools()
        for tool in self._tools:
            tool.setEnabled(False)
        body = column(self._error, self._notes, (self._answers, 1))
        self._card = Card("Predictions", body, *self._tools)

        help = "Classify the rows of a data file with this model"
        apply = button("Apply to a file…", self._choose, help, "primary")
        heading = ElidedLabel(f"{name}: {exported.card.title}", "title")
        top = row((heading, 1), apply, button("Close the model", close))
        about = Card("About this model", scrolling(_about(exported)))
        self.setLayout(column(top, (split((about, 1), (self._card, 2)), 1), margin=4))

    def apply_to(self, path: Path, options: ReadOptions | None = None) -> None:
        """Classify a file's rows, and show the answers."""
        chosen = options or ReadOptions()

        def refuse(error: InputError) -> None:
            offers = answers_to(error, chosen, partial(self.apply_to, path))
            self._error.say(error, *offers, ("Dismiss", self._error.hide))

        self._error.hide()
        work = partial(self._exported.predict_file, path, self._state.workers, options=chosen)
        self._state.tasks.queue(work, self._show, refuse, owner=self)

    def discard(self) -> None:
        """Drop its tasks, and go."""
        self._state.tasks.forget(self)
        self._state.tasks.forget(self._table)
        self.hide()
        self.deleteLater()

    def _choose(self) -> None:
        path = ask_to_open(self, "Apply to a file")
        if path:
            self.apply_to(path)

    def _show(self, classified: Classified) -> None:
        count = counted(len(classified.table), "row")
        self._card.title.setText(f"Predictions for {classified.table.name}: {count}")
        self._notes.say(" ".join(classified.notes[-4:]), ("Dismiss", self._notes.hide))
        self._table.show_listing(new_listing(classified))
        self._answers.setCurrentWidget(self._table)
        for tool in self._tools:
            tool.setEnabled(True)


def _about(exported: ExportedModel) -> QLayout:
    card = exported.card
    caution = Notice("note")
    caution.say(" ".join([exported.caution, *exported.notes]).strip())
    task = [
        ("Predicts", card.class_name),
        ("Classes", _some(list(card.labels))),
        ("Needs the columns", _some([each.name for each in exported.intake.needed_columns])),
    ]
    parts = (
        _facts(task),
        column(label("How it scored", "title"), _facts(card.scores)),
        column(label("How it was made", "title"), _facts(card.recipe)),
    )
    return column(caution, *parts, STRETCH, gap=14, margin=8)


def _some(names: list[str]) -> str:
    rest = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {rest:,} more" if rest > 0 else "")


def _facts(facts: Iterable[Fact]) -> QGridLayout:
    grid = QGridLayout()
    grid.setColumnStretch(1, 1)
    grid.setSpacing(8)
    for line, (title, value) in enumerate(facts):
        heading, text = label(title, "muted", wrap=True), label(value, wrap=True)
        heading.setFixedWidth(140)
        text.setMinimumWidth(60)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for place, cell in enumerate((heading, text)):
            cell.setAlignment(Qt.AlignmentFlag.AlignTop)
            grid.addWidget(cell, line, place)
    return grid
