"""The learning curve of the selected run, or of all runs on its data."""

from functools import partial

from fitbench.engine.reports.choosing import loss_axis
from fitbench.engine.result import Result
from fitbench.engine.studies.comparison import same_data
from fitbench.engine.studies.error_graph import ErrorGraph
from fitbench.engine.studies.learning_curve import learning_curve, learning_fits
from fitbench.gui.state import State
from fitbench.gui.theme import class_colour, colour
from fitbench.gui.views.overfitting.card import StudyCard
from fitbench.gui.widgets.basic import check_box

_KEY = "learning"


class LearningCard(StudyCard):
    def __init__(self, state: State) -> None:
        self._all = check_box(
            "All runs", self.redraw, "Overlay the runs with this data and these costs"
        )
        super().__init__(state, "Learning curve", "Draw the curve", self._all)

    def _runs(self) -> list[Result]:
        chosen = self.result
        assert chosen
        if not self._all.isChecked():
            return [chosen]
        alike = (run for run in self.state.runs if same_data(run, chosen))
        return [run for run in alike if (run.costs == chosen.costs).all()]

    def begin(self) -> None:
        for run in self._runs():
            if _KEY not in run.studies:
                self.state.study(run, _KEY, partial(learning_curve, run), self.refuse)

    def redraw(self) -> None:
        runs = self._runs()
        graphs = {
            run: graph for run in runs if isinstance(graph := run.studies.get(_KEY), ErrorGraph)
        }
        if fits := sum(learning_fits(run) for run in runs if run not in graphs):
            self.offer("Would more rows help? The error, as the training set grows.", fits)
            return
        titles = "Training rows", loss_axis(runs[0])
        if len(runs) == 1:
            graph, tones = (
                graphs[runs[0]],
                {"Training": colour("right"), "Held-out": colour("wrong")},
            )
            self.plot.begin(*titles, tones.items())
            self.add_costs(graph.places, graph, graph.training, tones["Training"])
            self.add_costs(graph.places, graph, graph.held_out, tones["Held-out"])
        else:
            self.plot.begin(
                *titles,
                [(self.state.title_of(run), class_colour(at)) for at, run in enumerate(runs)],
            )
            for at, graph in enumerate(graphs.values()):
                self.add_costs(graph.places, graph, graph.held_out, class_colour(at), band=False)
        self.show_plot("While the held-out curve still falls, more rows would help.")
