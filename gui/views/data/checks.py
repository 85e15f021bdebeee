"""The notes from reading the file, and the data checks with their fixes."""

from functools import partial

from PySide6.QtWidgets import QStackedLayout

from fitbench.engine.checks.finding import Finding
from fitbench.engine.data.table import Table
from fitbench.gui.state import State
from fitbench.gui.widgets.basic import (
    STRETCH,
    Card,
    Notice,
    column,
    label,
    link,
    scrolling,
)

_MOST_NOTES = 60


def mend(state: State, finding: Finding) -> None:
    """Apply a finding's fix, or go to where the user can choose one."""
    if finding.mended:
        state.prepare(finding.remedy, finding.mended)
    else:
        state.show_page("Classify")
        state.part_wanted.emit("Imbalance")


class ChecksCard(Card):
    """The findings, each with its fix, and below them the notes."""

    def __init__(self, state: State) -> None:
        self._state, self._holder = state, QStackedLayout()
        help = "Overrule how the file was read"
        options = link("Import options…", state.import_options_wanted.emit, help)
        super().__init__("Notes and checks", self._holder, options)

    def show_findings(self, table: Table, findings: list[Finding] | None) -> None:
        """None while the checks are still running."""
        lines = column(gap=4)
        page = scrolling(column(lines, STRETCH, gap=0))
        for finding in findings or ():
            lines.addWidget(notice := Notice("note"))
            notice.say(finding.text, (finding.remedy, partial(mend, self._state, finding)))
        notes = [*table.notes[:_MOST_NOTES]]
        if len(table.notes) > _MOST_NOTES:
            notes.append("The import options list the other notes.")
        for note in notes:
            lines.addWidget(label(f"• {note}", wrap=True))
        if not findings:
            lines.addWidget(
                label(
                    "Checking…" if findings is None else "The checks found nothing amiss.", "muted"
                )
            )
        old = self._holder.currentWidget()
        if old:
            self._holder.removeWidget(old)
            old.hide()
            old.deleteLater()
        self._holder.addWidget(page)
