"""Whether the selected run overfits, in three pictures."""

from fitbench.engine.result import Result
from fitbench.gui.state import State
from fitbench.gui.views.base import RunView
from fitbench.gui.views.overfitting.fitting import FittingCard
from fitbench.gui.views.overfitting.learning import LearningCard
from fitbench.gui.views.overfitting.luck import LuckCard
from fitbench.gui.widgets.basic import column, split


class OverfittingView(RunView):
    def __init__(self, state: State) -> None:
        awaited = "The fitting graph, the learning curve and the shuffled-labels test appear"
        super().__init__(state, awaited, state.studied)
        self._cards = FittingCard(state), LearningCard(state), LuckCard(state)
        side = split((self._cards[1], 1), (self._cards[2], 1), vertical=True)
        self.body.setLayout(column(split((self._cards[0], 6), (side, 5))))

    def show_run(self, result: Result) -> None:
        for card in self._cards:
            card.show_run(result)
