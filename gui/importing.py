"""Overruling how a file is read, with a live preview."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import Ambiguous, ReadOptions, read_table
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.reports.attributes import table_heading
from fitbench.engine.reports.predictions import data_listing
from fitbench.gui.tasks import Tasks
from fitbench.gui.widgets.basic import (
    STRETCH,
    Card,
    Choice,
    Notice,
    column,
    label,
    panel,
    row,
    scrolling,
)
from fitbench.gui.widgets.dialogs import Dialog
from fitbench.gui.widgets.forms import SettingsForm, field_label
from fitbench.gui.widgets.grid import GridView

Offer = tuple[str, Callable[[], object]]


def answers_to(
    error: InputError, options: ReadOptions, retry: Callable[[ReadOptions], object]
) -> list[Offer]:
    """A button for each way of reading an ambiguous value."""
    if not isinstance(error, Ambiguous):
        return []
    return [
        (meaning, partial(retry, options.changed(**{error.key: key})))
        for key, meaning in error.choices.items()
    ]


def options_of(table: Table) -> ReadOptions:
    """The options that a table's file was read with."""
    return ReadOptions(**json.loads(table.reading.options))


class ImportDialog(Dialog):
    """Import options beside a preview. Once accepted, `table` is the file as `options` read it."""

    def __init__(self, parent: QWidget, tasks: Tasks, path: Path, options: ReadOptions) -> None:
        super().__init__(parent, f"Import options for {path.name}", "Open")
        self._tasks, self._path, self.options = tasks, path, options
        self.table: Table | None = None
        self._sheets: tuple[str, ...] = ()
        self._form = SettingsForm(options, lambda _: self._sheets)
        self._form.edited.connect(self._read)
        self._column, self._type = Choice("Column"), Choice("Type")
        self._column.activated.connect(self._show_type)
        self._type.activated.connect(self._choose_type)
        self._preview, self._refusal = GridView("Preview"), Notice()
        self._preview.cells.text_columns = 0
        self._notes = label(wrap=True)
        self._card = Card("Preview", column(self._refusal, (self._preview, 1)))
        types = (
            row(field_label(each.accessibleName()), (each, 1), gap=6)
            for each in (self._column, self._type)
        )
        form = panel(column(self._form, label("A column's type", "title"), *types, STRETCH, gap=6))
        form.setFixedWidth(290)
        notes = Card("What was assumed or mended", scrolling(column(self._notes, STRETCH)))
        self.fill((row(form, (column((self._card, 5), (notes, 2)), 1), gap=12), 1))
        self.resize(1000, 600)
        self.finished.connect(lambda: tasks.forget(self))
        self._read(options)

    def _read(self, options: ReadOptions) -> None:
        self.options = options
        self._form.show_settings(options)
        self.allow("Reading the file…")
        self._tasks.start(partial(read_table, self._path, options), self._show, self._refuse, self)

    def _show(self, table: Table) -> None:
        self.table, self._sheets = table, table.reading.sheets
        self._form.show_settings(self.options)
        self._refusal.hide()
        self.allow()
        self._card.title.setText(table_heading(table))
        titles = ["Row", *(f"{each.name}\n{each.kind}" for each in table.attributes), "Weight"]
        grid = data_listing(table).grid()
        self._preview.show_grid(replace(grid, header=titles[: len(grid.header)]))
        self._notes.setText("\n".join(f"• {note}" for note in table.notes) or "Nothing.")
        self._column.offer(
            [each.name for each in table.attributes],
            min(max(self._column.currentIndex(), 0), len(table.attributes) - 1),
        )
        self._show_type()

    def _refuse(self, error: InputError) -> None:
        self._refusal.say(error, *answers_to(error, self.options, self._read))
        self.allow("The file cannot be read with these options")

    def _show_type(self) -> None:
        chosen = self.options.types.get(self._column.currentText())
        self._type.offer(["Automatic", *Kind], [None, *Kind].index(chosen))

    def _choose_type(self, index: int) -> None:
        name = self._column.currentText()
        types = {key: kind for key, kind in self.options.types.items() if key != name}
        if index:
            types[name] = list(Kind)[index - 1]
        self._read(self.options.changed(types=types))
