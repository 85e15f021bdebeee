"""One class's curves, for every run on the selected run's data."""

from dataclasses import dataclass

from fitbench.engine.meta.threshold import Threshold
from fitbench.engine.metrics.thresholds import OperatingPoint
from fitbench.engine.reports.curve_charts import CHARTS, RunCurves, areas_grid
from fitbench.engine.reports.curves import Curves, Decisions, curves_of, decisions_of
from fitbench.engine.result import Result
from fitbench.engine.studies.comparison import same_data
from fitbench.engine.studies.intervals import has_intervals
from fitbench.gui.state import State
from fitbench.gui.theme import class_colour, fix_width
from fitbench.gui.views.base import RunView
from fitbench.gui.views.curves.plots import CurvePlot
from fitbench.gui.views.curves.threshold import ThresholdCard
from fitbench.gui.views.curves.ticks import RunTicks
from fitbench.gui.widgets.basic import Card, Choice, Notice, column, label, panel, row, tooltip
from fitbench.gui.widgets.figure import figure_tools

_THRESHOLD = "Threshold"
_WITH_MARK = "ROC", "Precision-recall"


@dataclass(frozen=True)
class _Found:
    selected: Result
    label: int
    curves: dict[Result, Curves]
    decisions: Decisions


class CurvesView(RunView):
    """One large plot, beside the runs to overlay and the selected run's threshold."""

    def __init__(self, state: State) -> None:
        awaited = "ROC, calibration, decision and other curves appear"
        super().__init__(state, awaited, state.runs_changed)
        self._chosen: tuple[tuple[str, ...], int] | None = None  # of which labels, and which one
        self._runs: list[RunCurves] = []
        self._selected: RunCurves | None = None
        self.kind = Choice("Plot", 13)
        self.kind.addItems([*CHARTS, _THRESHOLD])
        self.kind.activated.connect(self._draw)
        self.label = Choice("Class of the curves", 13)
        self.label.setToolTip(tooltip("This class is set against all the others."))
        self.label.activated.connect(self._choose)
        self.plot, self.ticks = CurvePlot(), RunTicks()
        self.ticks.changed.connect(self._draw)
        self.threshold = ThresholdCard(self.plot)
        self.threshold.moved.connect(self._mark)
        self.threshold.wanted.connect(self._use_threshold)
        self._caption, self._withheld = label("", "muted", wrap=True), Notice("note")
        picture = column((self.plot, 1), self._caption, gap=4)
        self._card = Card("", picture, self.kind, *figure_tools(self.plot))
        overlaid = column(row(label("Class", "muted"), (self.label, 1)), (self.ticks, 1))
        runs = Card("Runs to overlay", overlaid, *self.ticks.tools())
        side = panel(column((runs, 1), self.threshold))
        fix_width(side, 384)
        self.body.setLayout(column(self._withheld, (row((self._card, 1), side), 1)))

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
        runs = {
            run: RunCurves(self._title(run), index, curves)
            for index, (run, curves) in enumerate(found.curves.items())
        }
        self._runs, self._selected = list(runs.values()), runs.get(selected)
        colours = [class_colour(run.colour) for run in self._runs]
        self.ticks.show_runs(areas_grid(self._runs), list(runs), colours)
        self.threshold.show_decisions(found.decisions, _why_unusable(selected, found.label))
        self._draw()

    def _title(self, run: Result) -> str:
        return self.state.title_of(run) + ("" if has_intervals(run) else ", on training set")

    def _draw(self) -> None:
        kind, name = self.kind.currentText(), self.label.currentText()
        if kind == _THRESHOLD and self._selected:
            self._card.title.setText(f"Threshold for {name}: {self._selected.name}")
            self._caption.setText("Drag the line, or press ← and →, to try another threshold.")
            self.threshold.draw()
            return
        ticked = [run for index, run in enumerate(self._runs) if self.ticks.is_ticked(index)]
        ticked.sort(key=lambda run: run is self._selected)  # it is drawn on top
        chart = CHARTS[kind](ticked, name) if ticked and kind in CHARTS else None
        self._card.title.setText(chart.title if chart else kind)
        self._caption.setText(chart.caption if chart else "")
        if chart is None or not chart.series:
            self.plot.start("", "", [])
            self.plot.add_remark(_why_empty(ticked))
            return
        self.plot.show_chart(chart)
        top = ticked[-1]
        if kind in _WITH_MARK and top is self._selected and not top.curves.withheld:
            self.plot.add_mark(class_colour(top.colour))
            self._caption.setText(f"{chart.caption} The dot is at the threshold.")
            self._mark(self.threshold.point)

    def _mark(self, point: OperatingPoint) -> None:
        if self.kind.currentText() == "ROC":
            self.plot.move_mark(point.false_positive_rate, point.sensitivity)
        else:
            self.plot.move_mark(point.sensitivity, point.positive_predictive_value)

    def _use_threshold(self, probability: float) -> None:
        if self.state.selected:
            self.state.repeat(self.state.selected, threshold=Threshold(probability=probability))
            self.state.noted.emit(
                f"The recipe now has the threshold {probability:g}. If you picked it by looking at "
                "these rows, its scores on them are optimistic: test it on other rows, or set a "
                "target sensitivity in Classify."
            )


def _why_unusable(result: Result, label: int) -> str:
    """Why no threshold on this class can go into the run's recipe, or ""."""
    if result.recipe.hba or result.recipe.cost_aware:
        return "This run decides by cost or by HBA, so it takes no threshold."
    if label != result.positive:
        return f"A recipe's threshold is for the positive class, {result.labels[result.positive]}."
    return ""


def _why_empty(runs: list[RunCurves]) -> str:
    if not runs:
        return "Tick a run to overlay"
    if all(run.curves.withheld for run in runs):
        return "Withheld: biased by leaving one out"
    return "This needs tested rows of both this class and another"
