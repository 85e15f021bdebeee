"""Runs on the same folds, side by side, and tested against the selected one."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QSizePolicy

from fitbench.engine.core.errors import InputError
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.comparison import (
    comparison_grid,
    correction_text,
    measure_title,
    remarks,
    verdict,
)
from fitbench.engine.result import Result
from fitbench.engine.studies.comparison import Comparison, compare, rival_recipes, same_data
from fitbench.gui.state import State
from fitbench.gui.theme import blend, colour
from fitbench.gui.views.base import RunView
from fitbench.gui.widgets.basic import (
    Card,
    Notice,
    button,
    check_box,
    column,
    label,
    row,
    scrolling,
    tooltip,
)
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.grid import GridView
from fitbench.gui.widgets.measure_choice import MeasureChoice
from fitbench.gui.widgets.plot import Plot

TONES = {1: "right", 0: "muted", -1: "wrong"}
_MOST_DOTS = 200  # for each run


def holm_box(changed: Callable[[], object]) -> QCheckBox:
    """The switch for the correction for many comparisons, which starts on."""
    help = (
        "The more comparisons, the likelier a difference by luck; Holm's method allows for that. "
        "A comparison with a constant baseline is never corrected."
    )
    box = check_box("Holm's correction", changed, help)
    box.setChecked(True)
    return box


class CompareView(RunView):
    """Evaluate → Compare: the table and its verdict, above a plot of each fold's score."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "Runs on the same folds appear side by side", state.runs_changed)
        self.measure = MeasureChoice("Measure", self.invalidate)
        self.measure.setToolTip(tooltip("By the selected run's positive class and costs."))
        self._holm = holm_box(self.invalidate)
        help = "Run each learner with the selected run's data, preparation, costs and folds"
        self._run_all = button("Run all learners", self._start_rivals, help, "primary")
        self._verdict, self._remarks = label(wrap=True), label("", "muted", wrap=True)
        self._cautions, self._problem = Notice("note"), Notice()
        self.table, self.plot = GridView("Comparison"), Plot("Scores by fold")
        self.table.widest_stretch, self.table.widest_column = 200, 340
        self.table.verticalHeader().setDefaultSectionSize(23)
        self.plot.setMouseEnabled(False, False)
        self.plot.invertY()
        self.plot.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        body = column(
            row((self._verdict, 1), self._run_all, gap=16), (self.table, 1), self._remarks
        )
        tools = label("Measure", "muted"), self.measure, self._holm, *self.table.tools()
        cards = column(
            (Card("Comparison", body, *tools), 0),
            (Card("Scores by fold", self.plot, *figure_tools(self.plot)), 1),
        )
        self.body.setLayout(column(self._problem, self._cautions, (scrolling(cards), 1)))
        state.tasks.busy_changed.connect(self._allow_running)
        self._allow_running(state.tasks.busy)

    def show_run(self, result: Result) -> None:
        runs = {run: self.state.title_of(run) for run in self.state.runs}
        measure = self.measure.follow(result.measure)
        work = partial(compare, runs, result, measure, self._holm.isChecked())
        self.state.tasks.compute(self, work, self._show)

    def _show(self, comparison: Comparison) -> None:
        def shade(line: int, column: int) -> QColor | None:
            entry = comparison.entries[line]
            if entry.is_reference:
                return colour("window")
            standing = comparison.standing(entry)
            if standing and column == len(grid.header) - 1:
                return blend(colour("surface"), colour(TONES[standing]), 0.3)
            return None

        grid = comparison_grid(comparison)
        self.table.show_grid(grid, shade)
        self.table.ask_for_height(self.table.verticalHeader().defaultSectionSize())
        self._verdict.setText(verdict(comparison))
        correction = correction_text(comparison.is_corrected)
        test = f"Corrected resampled t-test against the selected run at the 5% level, {correction}."
        method = [] if comparison.obstacle else [test]
        self._remarks.setText(" ".join([*method, *remarks(comparison)]))
        self._draw(comparison)

    def _draw(self, comparison: Comparison) -> None:
        entries, plot = comparison.entries, self.plot
        legend = [("Score on all tested rows", colour("text"))]
        if any(len(entry.values) > 1 for entry in entries):
            legend = [("Mean ± standard deviation", colour("text")), ("One fold", colour("faint"))]
        plot.begin(measure_title(comparison), "", legend)
        plot.name_ticks("left", [entry.title for entry in entries])
        plot.setMinimumHeight((self.fontMetrics().height() + 3) * (len(entries) + 5))
        plot.setYRange(-0.6, len(entries) - 0.4, padding=0)
        if not len(comparison.reference.values):
            return
        dashed = pg.mkPen(colour("faint"), style=Qt.PenStyle.DashLine)
        plot.addItem(pg.InfiniteLine(comparison.reference.mean, pen=dashed))
        for line, entry in enumerate(entries):
            if len(entry.values) > 1:
                dots = entry.values[:: 1 + len(entry.values) // _MOST_DOTS]
                heights = line + np.linspace(-0.25, 0.25, len(dots))  # so that equal folds show
                plot.addItem(
                    pg.ScatterPlotItem(dots, heights, size=5, pen=None, brush=colour("faint"))
                )
                reach = [entry.mean - entry.spread, entry.mean + entry.spread]
                plot.plot(reach, [line, line], pen=pg.mkPen(colour("text"), width=2))
            plot.addItem(
                pg.ScatterPlotItem([entry.mean], [line], size=10, pen=None, brush=colour("text"))
            )

    def _allow_running(self, busy: bool) -> None:
        self._run_all.setEnabled(not busy)
        self._run_all.setText("Waiting for work to end…" if busy else "Run all learners")

    def _start_rivals(self) -> None:
        reference, runs = self.state.selected, list(self.state.runs)
        assert reference is not None

        def plan() -> tuple[list[Recipe], list[str]]:
            recipes, cautions = rival_recipes(reference)
            done = [run.recipe for run in runs if same_data(run, reference)]
            return [recipe for recipe in recipes if recipe not in done], cautions

        def keep_reference(_: Result) -> None:
            if reference in self.state.runs:
                self.state.select(reference)

        def start(planned: tuple[list[Recipe], list[str]]) -> None:
            recipes, cautions = planned
            self._problem.hide()
            said = (
                " ".join(cautions) if recipes else "Every learner has run on these folds already."
            )
            self._cautions.say(said, ("Dismiss", self._cautions.hide))
            for recipe in recipes:
                failed = partial(self._show_failure, recipe)
                self.state.start(recipe, failed, keep_reference, reference)

        self.state.tasks.start(lambda _: plan(), start)

    def _show_failure(self, recipe: Recipe, error: InputError) -> None:
        self._problem.say(f"{recipe.name} did not run. {error}", ("Dismiss", self._problem.hide))
