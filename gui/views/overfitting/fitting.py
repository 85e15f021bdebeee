"""The fitting graph. A click on a point takes that setting."""

from functools import partial
from weakref import WeakSet

import numpy as np
from PySide6.QtGui import QGuiApplication

from fitbench.engine.core.arrays import Floats
from fitbench.engine.learners.search_space import NODES, Axis, axes_of
from fitbench.engine.reports.choosing import loss_axis
from fitbench.engine.reports.studies import graph_grid
from fitbench.engine.result import Result
from fitbench.engine.studies.fitting_graph import (
    FittingPoints,
    fitting_fits,
    fitting_graph,
    recipe_at,
)
from fitbench.gui.state import State
from fitbench.gui.theme import colour
from fitbench.gui.views.overfitting.card import StudyCard
from fitbench.gui.widgets.basic import Choice, label, link

_QUICK_SECONDS = 0.5  # for so quick a run, the graph is drawn unasked


class FittingCard(StudyCard):
    def __init__(self, state: State) -> None:
        self._choice = Choice("Setting to vary", 13)
        self._choice.activated.connect(self._choose)
        figures = link(
            "Copy figures", self._copy_figures, "Copy the points, to paste into a spreadsheet"
        )
        super().__init__(
            state, "Fitting graph", "Draw the graph", label("Vary", "muted"), self._choice, figures
        )
        self._axes: list[Axis] = []
        self._begun: WeakSet[Result] = WeakSet()
        self.points: Floats = np.empty((0, 2))
        self.plot.clicks(self._take)

    @property
    def _study(self) -> FittingPoints | None:
        found = self.result and self._axes and self.result.studies.get(self._key)
        return found if isinstance(found, FittingPoints) else None

    @property
    def _key(self) -> str:
        return f"fitting {self._axes[self._choice.currentIndex()].key}"

    def redraw(self) -> None:
        assert self.result
        axes = axes_of(self.result.recipe.learner)
        if [each.key for each in axes] != [each.key for each in self._axes]:
            self._choice.offer([each.title for each in axes], 0)
        self._axes = axes
        if not axes:
            self.offer("This learner has no setting to vary.")
        elif study := self._study:
            self._draw(self.result, study)
        else:
            fits = fitting_fits(self.result, axes[self._choice.currentIndex()])
            self.offer("Training and held-out error, as the model grows more complex.", fits)
            if self.result.seconds < _QUICK_SECONDS and self.result not in self._begun:
                self.begin()

    def begin(self) -> None:
        assert self.result
        self._begun.add(self.result)
        work = partial(fitting_graph, self.result, self._axes[self._choice.currentIndex()])
        self.state.study(self.result, self._key, work, self.refuse)

    def _choose(self) -> None:
        if self.result:
            self._begun.discard(self.result)
            self.redraw()

    def _draw(self, result: Result, study: FittingPoints) -> None:
        graph, plot = study.graph, self.plot
        tones = {
            "Training": colour("right"),
            "Held-out": colour("wrong"),
            "Base rate": colour("faint"),
        }
        title = "Nodes in the tree" if study.axis.key == NODES else study.axis.title
        plot.begin(title, loss_axis(result), [*tones.items(), ("Sweet spot", colour("text"))])
        x = np.log10(graph.places) if graph.is_spread_widely else graph.places
        if graph.is_spread_widely:
            self.log_ticks(graph.places)
        plot.invertX(bool(x[0] > x[-1]))  # complexity grows to the right
        plot.add_line(([x.min(), x.max()], [graph.base_rate] * 2), tones["Base rate"], dashed=True)
        self.add_costs(x, graph, graph.training, tones["Training"])
        self.add_costs(x, graph, graph.held_out, tones["Held-out"])
        means = [graph.mean(costs) for costs in (graph.held_out, graph.training)]
        self.points = np.column_stack([np.tile(x, 2), np.concatenate(means)])
        plot.add_dots(self.points[[graph.best]], None, 17, colour("text"))
        self.show_plot(
            f"The sweet spot is near {graph.places[graph.best]:.3g}. Its held-out figure, "
            f"{means[0][graph.best]:.1f}, is optimistic, being picked on these folds: Tune in the "
            "recipe gives an honest one. Bands are ±1 standard deviation over the folds. "
            "Click a point to take its setting."
        )

    def _take(self, x: float, y: float) -> None:
        point = self.plot.nearest(self.points, x, y, 14)
        if self.result and (study := self._study) and point is not None:
            axis = study.axis
            recipe = recipe_at(
                self.result.recipe, axis.key, value := axis.values[point % len(axis.values)]
            )
            self.state.use_settings_of(self.result, recipe)
            self.state.show_page("Classify")
            self.state.told.emit(f"{axis.title} is now {value:g}. Start tests it.")

    def _copy_figures(self) -> None:
        if self.result and (study := self._study):
            grid = graph_grid(self.result, "Fitting graph", study.axis.title, study.graph)
            QGuiApplication.clipboard().setText(grid.delimited("\t"))
