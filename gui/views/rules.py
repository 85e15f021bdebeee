"""Rules as a table, which leads to each rule's rows."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.table import Table
from fitbench.engine.learners.rules.rule_list import RuleList
from fitbench.engine.reports.predictions import RowSet
from fitbench.engine.result import Result
from fitbench.gui.state import State
from fitbench.gui.theme import class_colour
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import Card, column, label, link
from fitbench.gui.widgets.sorted_grid import SortedGrid

_ANSWER_COLUMN = 1
_MOST_LETTERS = 400  # of a rule in a label; a formula can run to pages


def _conditions(rules: RuleList, number: int) -> str:
    text = rules.rule_text(number)
    return text if len(text) <= _MOST_LETTERS else f"{text[:_MOST_LETTERS]}…"


def lead_to_rows(view: View, result: Result, title: str, find: Callable[[Table], Ints]) -> None:
    """List the run's rows that `find` picks from its table, filtered as its model sees it."""

    def work() -> RowSet:
        return RowSet(title, result.table, find(result.recipe.preparation.preview(result.table)))

    def show(rows: RowSet) -> None:
        if result is view.state.selected:
            view.state.show_rows(rows)

    view.state.tasks.compute(view, work, show)


class RulesTable(View):
    """Rules of the selected run, sortable. The picked rule is written out below them."""

    def __init__(self, state: State, *tools: QWidget) -> None:
        super().__init__(state)
        self._shown: RuleList | None = None
        self._table, self._words = SortedGrid("Rules"), label(role="muted", wrap=True)
        self._table.elastic, self._table.cells.text_columns = True, 2
        self._table.swatch = self._swatch
        self._table.picked.connect(self._spell_out)
        self._table.clicked.connect(self._spell_out)  # also the rule that was picked already
        self._table.activated.connect(self._show_rows)
        self._rows = link("Show its rows", self._show_rows, "List the picked rule's rows")
        body = column((self._table, 1), self._words, gap=4)
        self._card = Card("Rules", body, self._rows, *tools, *self._table.tools())
        self.setLayout(column(self._card))

    def rules(self) -> Callable[[], RuleList] | None:
        """What makes the rules to show, if there are any. It is called in another thread."""
        raise NotImplementedError

    def refresh(self) -> None:
        make = self.rules()
        if make is None:
            return

        def work() -> tuple[RuleList, Grid]:
            rules = make()
            return rules, rules.grid()

        self.state.tasks.compute(self._table, work, self._show)

    def _show(self, found: tuple[RuleList, Grid]) -> None:
        rules, grid = found
        self._shown, self._table.current = rules, 0
        self._table.show_rows(grid)
        self._card.title.setText(counted(len(rules), "rule"))
        self._words.setText(f"{rules.reading} Double-click a rule for its rows.")

    def _swatch(self, number: int, column: int) -> QColor | None:
        if self._shown is None or column != _ANSWER_COLUMN:
            return None
        return class_colour(int(self._shown.answers[number]))

    def _spell_out(self) -> None:
        rules, number = self._shown, self._table.current
        if rules is not None and number is not None:
            self._words.setText(f"{_conditions(rules, number)} → {rules.leaf_text(number)}")

    def _show_rows(self) -> None:
        result, rules, number = self.state.selected, self._shown, self._table.current
        if result and rules is not None and number is not None:
            title = f"rule {number + 1}: {_conditions(rules, number)}"
            lead_to_rows(self, result, title, partial(rules.rows_of, number))


class RuleListView(RulesTable):
    """The rules of the selected run's model, in Classify."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        state.selection_changed.connect(self.invalidate)

    def rules(self) -> Callable[[], RuleList] | None:
        result = self.state.selected
        found = result.description.find(RuleList) if result else None
        return None if found is None else lambda: found
