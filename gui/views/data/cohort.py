"""The cohort table, ready to paste in a paper."""

from html import escape

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.saving import inert
from fitbench.engine.reports.cohort import Cohort, cohort, grouping_attributes
from fitbench.gui.state import State
from fitbench.gui.views.data.pane import ProfilePane
from fitbench.gui.widgets.basic import Card, Choice, column, label
from fitbench.gui.widgets.grid import GridView


class _CohortView(GridView):
    footnote = ""

    def copy(self) -> None:
        """As a table for a word processor, and as text with tabs for all else."""
        from fitbench.engine.reports.html_blocks import as_html  # late, as it loads the drawings

        grid, copied = self.cells.grid, QMimeData()
        # A spreadsheet takes the HTML too, so no cell may pass for a formula.
        safe = Grid(
            grid.title, [*map(inert, grid.header)], [[*map(inert, row)] for row in grid.rows]
        )
        copied.setHtml(f'<meta charset="utf-8">{as_html(safe)}<p>{escape(self.footnote)}</p>')
        copied.setText(grid.delimited("\t") + self.footnote)
        QGuiApplication.clipboard().setMimeData(copied)


class CohortPane(ProfilePane):
    """It describes the data before any filter that learns, so that no value is a filled-in one."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._table, self._footnote = _CohortView("Cohort"), label("", "muted", wrap=True)
        self._groups, self._summary = Choice("Columns", 11), Choice("Summary", 9)
        self._summary.offer(["Mean ± SD", "Quartiles"], 0)
        self._names: list[str] = []  # of the attributes on offer
        self._chosen: str | None = None  # None for the class, and "" for no groups
        self._groups.activated.connect(self._choose)
        self._summary.activated.connect(self.invalidate)
        body = column((self._table, 1), self._footnote, gap=4)
        tools = self._groups, self._summary, *self._table.tools()
        self.setLayout(column(Card("Cohort", body, *tools)))

    def refresh(self) -> None:
        table, chosen = self.state.table, self._chosen
        medians = self._summary.currentIndex() == 1
        if table is None or not len(table):
            return

        def work() -> tuple[list[str], str, Cohort]:
            names = [table.attributes[index].name for index in grouping_attributes(table)]
            wanted = (chosen, table.class_attribute.name)
            name = next((each for each in wanted if each in ("", *names)), "") or ""
            return names, name, cohort(table, table.index_of(name) if name else None, medians)

        self.state.tasks.compute(self, work, lambda found: self._show(*found))

    def _show(self, names: list[str], name: str, described: Cohort) -> None:
        self._names = [*names, ""]
        texts = [*(f"By {each}" for each in names), "No groups"]
        self._groups.offer(texts, self._names.index(name))
        self._table.show_grid(described.grid)
        self._table.footnote = described.footnote
        self._footnote.setText(described.footnote)

    def _choose(self, place: int) -> None:
        self._chosen = self._names[place]
        self.invalidate()
