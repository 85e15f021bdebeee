"""The selected run's text report, and its export."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QTextCursor, QTextDocument
from PySide6.QtWidgets import QWidget

from fitbench.engine.core.saving import write_text
from fitbench.engine.reports.export import FORMATS
from fitbench.engine.reports.text import text_report
from fitbench.engine.result import Result
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import Card, column, link
from fitbench.gui.widgets.dialogs import ask_to_save
from fitbench.gui.widgets.filling import fill_tool
from fitbench.gui.widgets.fixed_text import FixedText

MOST_MODEL_LINES = 2_000  # on the screen; Copy and Export give them all
_MOST_CLASSES_IN_SIGHT = 8  # with more, the end of the confusion matrix says little alone


def export_report(parent: QWidget, state: State, results: Sequence[Result]) -> None:
    """Ask for a file, and save the runs' reports in the format that its name ends with."""
    name = f"{results[0].table.name} report"
    if path := ask_to_save(
        parent, "Export report", name, {".txt": "Text", ".csv": "CSV", ".html": "Web page"}
    ):
        render = FORMATS.get(path.suffix.lower().removeprefix("."), FORMATS["text"])
        state.tasks.start(
            lambda _: write_text(path, render(results)),
            lambda _: state.told.emit(f"Saved {path}"),
        )


class ReportView(View):
    """The report in Weka's layout, scrolled to the scores."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed)
        self.text = FixedText("Report")
        self.text.setProperty("role", "report")
        copy = link("Copy", self._copy, "Copy the report")
        export = link("Export…", self._export, "Save the report as text, CSV or a web page")
        self.setLayout(column(Card("Report", self.text, copy, export, fill_tool(self.text))))

    def refresh(self) -> None:
        if result := self.state.selected:
            work = partial(text_report, result, MOST_MODEL_LINES, names_first=True)
            self.state.tasks.compute(self, work, partial(self._show_text, len(result.labels)))

    def _show_text(self, classes: int, text: str) -> None:
        self.text.setPlainText(text.rstrip())
        self.text.moveCursor(QTextCursor.MoveOperation.End)  # the scores are at the end
        self.text.moveCursor(QTextCursor.MoveOperation.StartOfLine)
        if classes > _MOST_CLASSES_IN_SIGHT:
            self.text.find("=== Summary ===", QTextDocument.FindFlag.FindBackward)
            self.text.moveCursor(QTextCursor.MoveOperation.StartOfLine)
        QTimer.singleShot(0, self.text, self.text.ensureCursorVisible)  # past a new scroll bar

    def _copy(self) -> None:
        if result := self.state.selected:
            self.state.tasks.start(
                lambda _: text_report(result), QGuiApplication.clipboard().setText
            )

    def _export(self) -> None:
        if self.state.selected:
            export_report(self, self.state, [self.state.selected])
