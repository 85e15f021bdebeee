"""The fitting graph. A click on a point takes that setting."""

from weakref import WeakSet

import numpy as np
from PySide6.QtGui import QGuiApplication

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.chart import Chart
from fitbench.engine.core.numbers import counted
from fitbench.engine.learners.search_space import NODES, Axis, axes_of
from fitbench.engine.result import Result
from fitbench.engine.studies.fitting_graph import FittingGraph, FittingPoints, recipe_at
from fitbench.gui.state import State
from fitbench.gui.views.overfitting.card import StudyCard
from fitbench.gui.widgets.basic import Choice, link
from fitbench.gui.widgets.chart import plotted_x

_QUICK_SECONDS = 0.5


class FittingGraphCard(StudyCard):
    """For a quick run, the graph is drawn unasked."""

    def __init__(self, state: State) -> None:
        self._choice = Choice("Setting to vary", 11)
        self._choice.setToolTip("The setting to vary")
        self._choice.activated.connect(self._choose)
        figures = link(
            "Copy figures", self._copy_figures, "Copy the points, to paste into a spreadsheet"
        )
        super().__init__(state, "Fitting graph", "Draw the graph", self._choice, figures)
        self._axes: list[Axis] = []
        self._begun: WeakSet[Result] = WeakSet()
        self.points: Floats = np.empty((0, 2))
        self.plot.clicks(self._take)

    @property
    def _study(self) -> FittingGraph:
        return FittingGraph(vary=self._axes[self._choice.currentIndex()].key)

    @property
    def _found(self) -> FittingPoints | None:
        found = self.result and self._axes and self.result.studies.get(self._study.key(self.result))
        return found if isinstance(found, FittingPoints) else None

    def redraw(self) -> None:
        result = self.result
        assert result
        axes = axes_of(result.recipe.learner)
        if [each.key for each in axes] != [each.key for each in self._axes]:
            self._choice.offer([each.title for each in axes], 0)
        self._axes = axes
        if not axes:
            self.offer(FittingGraph().refusal(result))
        elif self._found:
            self._draw(self._found.chart(result))
        else:
            text = "Training and held-out scores, as the setting above varies."
            self.offer(text, self._study.fits(result))
            if result.seconds < _QUICK_SECONDS and result not in self._begun:
                self.begin()

    def begin(self) -> None:
        assert self.result
        self._begun.add(self.result)
        self.state.study(self.result, self._study, self.refuse)

    def _choose(self) -> None:
        if self.result:
            self._begun.discard(self.result)
            self.redraw()

    def _draw(self, chart: Chart) -> None:
        self.show_chart(chart, "Click a point to take its setting.")
        training, held_out, *_ = chart.series
        x = plotted_x(chart, held_out.x)
        self.points = np.column_stack([np.tile(x, 2), np.append(held_out.y, training.y)])

    def _take(self, x: float, y: float) -> None:
        point, found = self.plot.nearest(self.points, x, y, 14), self._found
        if self.result and found and point is not None:
            axis = found.axis
            point %= len(axis.values)  # of either line
            value = axis.values[point]
            self.state.use_settings_of(self.result, recipe_at(self.result.recipe, axis.key, value))
            self.state.show_page("Classify")
            size = counted(round(found.graph.places[point]), "node")
            effect = f", which gives a tree of {size}" if axis.key == NODES else ""
            self.state.told.emit(f"{axis.title} is now {value:g}{effect}. Start tests it.")

    def _copy_figures(self) -> None:
        found = self._found
        figures = found.chart(self.result).figures if self.result and found else None
        if figures:
            QGuiApplication.clipboard().setText(figures.delimited("\t"))
