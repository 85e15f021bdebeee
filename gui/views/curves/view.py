"""One class's curves, for every run on the selected run's data."""

from dataclasses import dataclass

from fitbench.engine.reports.curves import Curves, Decisions, areas_grid, curves_of, decisions_of
from fitbench.engine.result import Result
from fitbench.engine.studies.comparison import same_data
from fitbench.engine.studies.intervals import has_intervals
from fitbench.gui.state import State
from fitbench.gui.theme import class_colour
from fitbench.gui.views.base import RunView
from fitbench.gui.views.curves.plots import CurvePlots, Trace
from fitbench.gui.views.curves.threshold import ThresholdCards
from fitbench.gui.views.curves.ticks import RunTicks
from fitbench.gui.widgets.basic import (
    Card,
    Choice,
    Notice,
    column,
    label,
    panel,
    row,
    split,
    tooltip,
)


@dataclass(frozen=True)
class _Found:
    selected: Result
    label: int
    curves: dict[Result, Curves]
    decisions: Decisions


class CurvesView(RunView):
    """The plots above, and below them the runs to overlay and the selected run's threshold."""

    def __init__(self, state: State) -> None:
        awaited = "ROC, precision-recall and calibration curves appear"
        super().__init__(state, awaited, state.runs_changed)
        self._chosen: tuple[tuple[str, ...], int] | None = None  # of which labels, and which one
        self._traces: list[Trace] = []
        self.label = Choice("Class of the curves", 16)
        self.label.setToolTip(tooltip("This class is set against all the others."))
        self.label.activated.connect(self._choose)
        self.plots, self.ticks, self.threshold = CurvePlots(), RunTicks(), ThresholdCards()
        self.ticks.changed.connect(self._draw)
        self.threshold.moved.connect(self.plots.mark)
        runs = column(row(label("Class", "muted"), (self.label, 1)), (self.ticks, 1))
        below = row((Card("Runs to overlay", runs, *self.ticks.tools()), 2), (self.threshold, 3))
        self._withheld = Notice("note")
        cards = split((self.plots, 11), (panel(below), 9), vertical=True)
        self.body.setLayout(column(self._withheld, (cards, 1)))

    def show_run(self, result: Result) -> None:
        runs, chosen = list(self.state.runs), self._chosen

        def work() -> _Found:
            index = chosen[1] if chosen and chosen[0] == result.labels else result.positive
            curves = {run: curves_of(run, index) for run in runs if same_data(run, result)}
            return _Found(result, index, curves, decisions_of(result, index))

        self.state.tasks.compute(self, work, self._show_found)

    def _choose(self, index: int) -> None:
        if self.state.selected:
            self._chosen = self.state.selected.labels, index
            self.invalidate()

    def _show_found(self, found: _Found) -> None:
        selected = found.selected
        self._withheld.say(selected.scores.areas_withheld)
        self.label.offer(selected.labels, found.label)
        self._traces = [
            Trace(self._title(run), class_colour(index), curves, run is selected)
            for index, (run, curves) in enumerate(found.curves.items())
        ]
        grid = areas_grid([(trace.title, trace.curves) for trace in self._traces])
        self.ticks.show_runs(grid, list(found.curves), [trace.colour for trace in self._traces])
        self._draw()
        self.threshold.show_decisions(found.decisions, self._title(selected))

    def _title(self, run: Result) -> str:
        return self.state.title_of(run) + ("" if has_intervals(run) else ", on training set")

    def _draw(self) -> None:
        ticked = [trace for index, trace in enumerate(self._traces) if self.ticks.is_ticked(index)]
        self.plots.draw(ticked, self.label.currentText())
