"""The confusion matrix, and the scores by class, with intervals and by subgroup."""

from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy

from fitbench.engine.core.grid import Grid
from fitbench.engine.metrics.scores import ratio
from fitbench.engine.reports import tables
from fitbench.engine.reports.intervals import interval_grid
from fitbench.engine.reports.predictions import confusion_cell
from fitbench.engine.result import Result
from fitbench.gui.state import State
from fitbench.gui.theme import class_colour, fix_width
from fitbench.gui.views.base import Deferred, RunView
from fitbench.gui.views.confusion import ConfusionMatrix
from fitbench.gui.views.headline import Headline
from fitbench.gui.widgets.basic import (
    Card,
    Choice,
    column,
    label,
    panel,
    scrolling,
    tabbed,
    tooltip,
)
from fitbench.gui.widgets.editors import NumberBox
from fitbench.gui.widgets.grid import GridView


class SummaryView(RunView):
    """Evaluate → Summary: the headline, the confusion matrix and each class's scores."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "The confusion matrix and the scores of each class appear")
        self.matrix, self.per_class = ConfusionMatrix(), GridView("Scores by class")
        self.per_class.verticalHeader().setDefaultSectionSize(22)
        self.matrix.clicked.connect(self._show_rows)
        self.matrix.activated.connect(self._show_rows)
        self.units = Choice("Show counts or percentages", 12)
        self.units.addItems(["Counts", "% of true class"])
        self.units.activated.connect(self.invalidate)
        self.beta = NumberBox(0.01, 100)
        self.beta.setValue(1)
        self.beta.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        fix_width(self.beta, 72)
        self.beta.setAccessibleName("β")
        self.beta.setToolTip(tooltip("The F-measure weighs recall β times as much as precision."))
        self.beta.valueChanged.connect(self.invalidate)
        beta = label("F-measure β", "muted"), self.beta
        units = label("Click a cell to see its rows", "muted"), self.units
        self._withheld = label("", "muted", wrap=True)
        by_class = column((self.per_class, 1), self._withheld)
        self.intervals = GridView("95% intervals")
        self.intervals.widest_column = 420
        cards = column(
            (Card("Confusion matrix", self.matrix, *units, *self.matrix.tools()), 1),
            (Card("Scores by class", by_class, *beta, *self.per_class.tools()), 1),
        )
        pages = {
            "By class": scrolling(cards),
            "Intervals": panel(
                column(Card("95% intervals", self.intervals, *self.intervals.tools()))
            ),
            "By subgroup": Deferred(state, "fitbench.gui.views.subgroups:SubgroupsView"),
        }
        self.body.setLayout(column(Headline(state, with_area=True), (tabbed(pages), 1)))

    def show_run(self, result: Result) -> None:
        percentages, beta = bool(self.units.currentIndex()), self.beta.value()
        self.state.tasks.compute(
            self,
            lambda: (tables.confusion(result, percentages), tables.per_class(result, beta)),
            lambda grids: self._show_grids(result, *grids),
        )
        work = partial(interval_grid, result)
        self.state.tasks.compute(self.intervals, work, self.intervals.show_grid)

    def _show_rows(self, cell: QModelIndex) -> None:
        """A total, or a class's name, leads to its whole row or column."""
        result = self.state.selected
        if result is not None:
            classes, actions = tables.shown_actions(result.scores).shape
            truth = cell.row() if cell.row() < classes else None
            action = cell.column() - 1 if 0 < cell.column() <= actions else None
            self.state.show_rows(confusion_cell(result, truth, action))

    def _show_grids(self, result: Result, matrix: Grid, per_class: Grid) -> None:
        fractions = ratio(tables.shown_actions(result.scores), result.scores.actual[:, None])

        def swatch(row: int, column: int) -> QColor | None:
            return class_colour(row) if column == 0 and row < len(result.labels) else None

        self.matrix.show_matrix(matrix, fractions)
        self.per_class.show_grid(per_class, swatch=swatch)
        self.per_class.ask_for_height(self.per_class.verticalHeader().defaultSectionSize())
        self._withheld.setText(result.scores.areas_withheld)
        self._withheld.setVisible(bool(result.scores.areas_withheld))
