"""The learning curve of the selected run, or of all runs on its data."""

from dataclasses import replace

from fitbench.engine.result import Result
from fitbench.engine.studies.comparison import same_data
from fitbench.engine.studies.learning_curve import LearningCurve, LearningPoints
from fitbench.gui.state import State
from fitbench.gui.views.overfitting.card import StudyCard
from fitbench.gui.widgets.basic import check_box

_STUDY = LearningCurve()


class LearningCurveCard(StudyCard):
    """With several runs, it overlays their held-out curves."""

    def __init__(self, state: State) -> None:
        help = "Overlay the runs with this data, this measure and these costs"
        self._all = check_box("All runs", self.redraw, help)
        super().__init__(state, _STUDY.title, "Draw the curve", self._all)

    def _runs(self) -> list[Result]:
        chosen = self.result
        assert chosen
        if not self._all.isChecked():
            return [chosen]
        alike = (run for run in self.state.runs if same_data(run, chosen))
        return [run for run in alike if _is_scored_alike(run, chosen)]

    def begin(self) -> None:
        for run in self._runs():
            if not _points_of(run):
                self.state.study(run, _STUDY, self.refuse)

    def redraw(self) -> None:
        found = {run: _points_of(run) for run in self._runs()}
        fits = sum(_STUDY.fits(run) for run, points in found.items() if not points)
        if fits:
            self.offer("Would more rows help? The score, as the training set grows.", fits)
            return
        charts = {run: points.chart(run) for run, points in found.items() if points}
        first = next(iter(charts.values()))
        held_out = tuple(
            replace(chart.series[1], name=self.state.title_of(run), colour=number, spread=None)
            for number, (run, chart) in enumerate(charts.items())
        )
        self.show_chart(first if len(charts) == 1 else replace(first, series=held_out))


def _is_scored_alike(run: Result, other: Result) -> bool:
    if run.measure is not other.measure or (run.costs != other.costs).any():
        return False
    return run.positive == other.positive or not run.measure.of_positive


def _points_of(run: Result) -> LearningPoints | None:
    found = run.studies.get(_STUDY.key(run))
    return found if isinstance(found, LearningPoints) else None
