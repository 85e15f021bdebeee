"""Where samplers put their new rows, and what that did for the rare class."""

from functools import partial

import numpy as np

from fitbench.engine.core.grid import Grid
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.meta.sampling.base import Skew
from fitbench.engine.reports.curves import Curves, curves_of
from fitbench.engine.reports.sampling import RARE_MEASURES, rare_figures
from fitbench.engine.result import Result
from fitbench.engine.studies.comparison import same_folds
from fitbench.engine.studies.projection import Projections, drawn_part
from fitbench.engine.studies.resampling import imbalance_recipes
from fitbench.gui.state import State
from fitbench.gui.theme import class_colour, colour
from fitbench.gui.views.base import RunView
from fitbench.gui.views.curves.plots import UnitPlot
from fitbench.gui.views.imbalance.placement import Placement
from fitbench.gui.widgets.basic import (
    STRETCH,
    Card,
    Choice,
    ElidedLabel,
    button,
    column,
    label,
    panel,
    row,
)
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.grid import GridView
from fitbench.gui.widgets.scatter import AxesChoice, sample_note

_MOST_RUNS = 4  # in sight below the pictures
Rivals = dict[Result, tuple[Curves, list[str]]]


class ImbalanceView(RunView):
    """The rare class's scores on the same folds, with two samplers' new rows or the ROC curves."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "Real and synthetic rows appear", state.runs_changed)
        self._axes, self._note = AxesChoice(self._place, components=True), ElidedLabel(role="muted")
        self._sides = Placement(state, "Left", "smote"), Placement(state, "Right", "asmo")
        self._sides[1].plot.setXLink(self._sides[0].plot)
        self._sides[1].plot.setYLink(self._sides[0].plot)
        self._roc, self._table = UnitPlot("ROC of the rare class"), GridView("The rare class")
        self._table.elastic = True
        self._table.verticalHeader().setDefaultSectionSize(22)
        help = "Run this recipe with no resampling, O-D, SMOTE and ASMO, on the same folds"
        experiment = button("Run none, O-D, SMOTE and ASMO", self._experiment, help, "primary")
        self._withheld = label("", "muted", wrap=True)
        scores = column((self._table, 1), self._withheld)
        self._scores = Card("The rare class", scores, *self._table.tools())
        self._pictures = Choice("Pictures to show", 10)
        self._pictures.addItems(["New rows", "ROC curves"])
        self._pictures.activated.connect(self._turn)
        self._new_rows = panel(row(*((side, 1) for side in self._sides)))
        self._curves = Card("ROC curves", self._roc, *figure_tools(self._roc))
        bottom = panel(row((self._curves, 1), (self._scores, 1)))
        controls = row(self._pictures, self._axes, (self._note, 1), STRETCH, experiment)
        self.body.setLayout(column(controls, (self._new_rows, 100), (bottom, 1)))
        self._turn(0)

    def _turn(self, picture: int) -> None:
        """One kind of picture at a time, so that it can be large."""
        shows_curves = bool(picture)
        for widget in self._new_rows, self._axes, self._note:
            widget.setVisible(not shows_curves)
        self._curves.setVisible(shows_curves)

    def show_run(self, result: Result) -> None:
        runs = list(self.state.runs)

        def work() -> tuple[Projections, int, Rivals]:
            rows = Sample.of(result.recipe.preparation.preview(result.table)).labelled()
            target = Skew.of(rows, result.recipe.preparation.positive).target
            alike = (run for run in runs if same_folds(run, result))
            rivals = {run: (curves_of(run, target), rare_figures(run, target)) for run in alike}
            planes = Projections(Encoder.of(rows), drawn_part(rows))
            planes.plane(planes.telling)
            return planes, target, rivals

        self.state.tasks.compute(self, work, partial(self._show, result))

    def _show(self, result: Result, found: tuple[Projections, int, Rivals]) -> None:
        self._result = result
        self._planes, target, rivals = found
        self._axes.offer(self._planes.choices, self._planes.telling)
        self._note.setText(sample_note(len(self._planes.sample), len(result.table)))
        self._place()
        titles = [self.state.title_of(run) for run in rivals]
        legend = [(title, class_colour(at)) for at, title in enumerate(titles)]
        self._roc.start("False positive rate", "Sensitivity", legend)
        self._roc.add_line((np.arange(2.0), np.arange(2.0)), colour("faint"), 1, dashed=True)
        for at, (curves, _) in enumerate(rivals.values()):
            self._roc.add_line(curves.roc, class_colour(at))
        rows = [
            [title, *figures] for title, (_, figures) in zip(titles, rivals.values(), strict=True)
        ]
        grid = Grid("The rare class", ["Run", *(each.title for each in RARE_MEASURES)], rows)
        self._withheld.setText(result.scores.areas_withheld)
        self._withheld.setVisible(bool(result.scores.areas_withheld))
        self._table.show_grid(
            grid, swatch=lambda row, column: None if column else class_colour(row)
        )
        self._table.ask_for_height(self._table.verticalHeader().defaultSectionSize(), _MOST_RUNS)
        self._scores.title.setText(f"Finding {result.labels[target]}, on the same folds")

    def _place(self) -> None:
        for side in self._sides:
            side.show_rows(self._result, self._planes, self._planes.plane(self._axes.axes))

    def _experiment(self) -> None:
        result = self.state.selected
        if result:
            done = [run.recipe for run in self.state.runs if same_folds(run, result)]
            wanted = [each for each in imbalance_recipes(result.recipe) if each not in done]
            for recipe in wanted:
                self.state.start(recipe, like=result)
            if not wanted:
                self.state.told.emit("All four have run on these folds already.")
