"""Whether the selected run overfits, in three pictures."""

from fitbench.engine.result import Result
from fitbench.gui.state import State
from fitbench.gui.views.base import RunView
from fitbench.gui.views.overfitting.fitting_graph import FittingGraphCard
from fitbench.gui.views.overfitting.learning_curve import LearningCurveCard
from fitbench.gui.views.overfitting.permutation_test import PermutationTestCard
from fitbench.gui.widgets.basic import column, split


class OverfittingView(RunView):
    """The fitting graph, beside the learning curve and the shuffled-labels test."""

    def __init__(self, state: State) -> None:
        awaited = "The fitting graph, the learning curve and the shuffled-labels test appear"
        super().__init__(state, awaited, state.studied)
        self._cards = FittingGraphCard(state), LearningCurveCard(state), PermutationTestCard(state)
        side = split((self._cards[1], 1), (self._cards[2], 1), vertical=True)
        self.body.setLayout(column(split((self._cards[0], 6), (side, 5))))

    def show_run(self, result: Result) -> None:
        for card in self._cards:
            card.show_run(result)
