"""Two learners' decision regions side by side, on a scratch copy that takes new points."""

from functools import partial

import numpy as np
from PySide6.QtGui import QColor

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_sample
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.regions import Regions, regions_and_errors, scratch_copy
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.result import Result
from fitbench.engine.studies.projection import Projections
from fitbench.gui.state import State
from fitbench.gui.theme import colour
from fitbench.gui.views.base import RunView
from fitbench.gui.widgets.basic import STRETCH, Card, Choice, Notice, column, label, link, row
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.legend import class_legend
from fitbench.gui.widgets.scatter import AxesChoice, Scatter, sample_note

MOST_ROWS = 2_000
_HINT = "Each bare learner sees these two attributes alone. Added points never reach your data."


class RegionsView(RunView):
    def __init__(self, state: State) -> None:
        super().__init__(state, "Decision regions appear")
        self._result: Result | None = None
        self._added: Floats = np.empty((0, 3))
        self._columns: list[int] = []
        self._learners: list[Learner] = []
        self._axes, self._class = AxesChoice(self._clear), Choice("Class of new points", 14)
        self._sides = [_Side("Left"), _Side("Right")]
        for side in self._sides:
            side.choice.activated.connect(self._fit)
            side.plot.clicks(self._add)
        self._notice, self._hint = Notice("note"), label(_HINT, "muted")
        clear = link("Remove added points", self._clear)
        controls = row(
            self._axes, STRETCH, label("A click adds a point of", "muted"), self._class, clear
        )
        plots = row(*((side, 1) for side in self._sides))
        self.body.setLayout(column(controls, self._notice, (plots, 1), self._hint))

    def show_run(self, result: Result) -> None:
        if result is self._result:
            self._fit()
        else:
            self.state.tasks.compute(
                self, partial(_survey, result.table), partial(self._set_up, result)
            )

    def _set_up(self, result: Result, survey: tuple[Ints, list[int], tuple[int, int]]) -> None:
        if self._result is None or self._result.table is not result.table:
            self._added = self._added[:0]
            self._class.offer(result.labels, 0)
        for side in self._sides:
            side.blank("Waiting for the workers. Click to try again.")
        self._result, (self._rows, self._columns, usual) = result, survey
        self._axes.offer([result.table.attributes[at].name for at in self._columns], usual)
        others = [run for run in self.state.runs[::-1] if run.table is result.table]
        titles: dict[Learner, str] = {
            run.recipe.learner: f"{run.recipe.learner.name}, as set" for run in (*others, result)
        }
        first = list(dict.fromkeys([result.recipe.learner, *titles]))
        usual_ones = [
            *(kind() for kind in LEARNERS.values()),
            LEARNERS["svm"].checked(kernel="linear"),
        ]
        self._learners = [*first, *(each for each in usual_ones if each not in titles)]
        for place, side in enumerate(self._sides):
            side.choice.offer([titles.get(each) or each.name for each in self._learners], place)
        self._hint.setText(
            f"{_HINT} {sample_note(len(self._rows), len(Sample.of(result.table).labelled()))}"
        )
        self._fit()

    def _add(self, x: float, y: float) -> None:
        if self._sides[0].plot.plotItem.items:
            self._added = np.vstack([self._added, [x, y, self._class.currentIndex()]])
        self._fit()

    def _clear(self) -> None:
        self._added = self._added[:0]
        self._fit()

    def _fit(self) -> None:
        result = self._result
        assert result
        is_plane = len(self._columns) > 1
        self._notice.say(
            ""
            if is_plane
            else "Regions need two numeric attributes that vary, and this data has fewer."
        )
        if not is_plane:
            for side in self._sides:
                side.blank("")
            return
        across, up = (self._columns[at] for at in self._axes.axes)
        scratch = scratch_copy(result.table, (across, up), self._rows, self._added)
        learners = (self._learners[side.choice.currentIndex()] for side in self._sides)
        jobs = [(regions_and_errors, scratch, learner, result.recipe.seed) for learner in learners]
        added = len(self._added)

        def draw(found: list[tuple[Regions | None, Ints]]) -> None:
            for side, each in zip(
                self._sides, found if result is self._result else (), strict=False
            ):
                side.draw(scratch, added, *each)

        self.state.preview(self._axes, "Regions", jobs, draw)


def _survey(table: Table) -> tuple[Ints, list[int], tuple[int, int]]:
    """The rows to use, the numeric attributes, and the two of those to start with."""
    sample = Sample.of(table).labelled()
    sample = sample.take(stratified_sample(sample.classes, MOST_ROWS, 0))
    planes = Projections(Encoder.of(sample), sample)
    across, up = planes.telling
    columns = [table.inputs[at] for at in planes.encoder.scale.inputs]
    return sample.rows, columns, (across - 2, up - 2)


class _Side(Card):
    def __init__(self, name: str) -> None:
        self.choice, self.plot = Choice(f"{name} learner", 20), Scatter(f"{name} regions")
        self.plot.setMouseEnabled(False, False)
        super().__init__("", self.plot, self.choice, *figure_tools(self.plot))

    def blank(self, title: str) -> None:
        self.title.setText(title)
        self.plot.begin("", "")

    def draw(self, scratch: Table, added: int, regions: Regions | None, wrong: Ints) -> None:
        points, plot = scratch.values[:, :2], self.plot
        across, up, target = scratch.attributes
        plot.begin(
            across.name,
            up.name,
            [*class_legend(target.labels), ("✕ misclassified", QColor("transparent"))],
        )
        known = ~np.isnan(points.sum(axis=1))
        plot.add_rows(points[known], scratch.values[known, 2].astype(np.intp))
        plot.add_dots(points[wrong[known[wrong]]], colour("text"), 7, symbol="x")
        plot.add_dots(points[len(points) - added :], None, 15, colour("text"))
        self.title.setText(counted(len(wrong), "training error"))
        if regions:
            plot.add_regions(regions)
            plot.frame(regions.bounds.T, 0)
            plot.date_ticks([each.kind is Kind.DATE for each in (across, up)], regions.bounds.T)
