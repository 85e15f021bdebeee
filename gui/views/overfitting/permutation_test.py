"""The run's score beside those that it gets on shuffled labels."""

from fitbench.engine.studies.permutation_test import PermutationScores, PermutationTest
from fitbench.gui.state import State
from fitbench.gui.views.overfitting.card import StudyCard
from fitbench.gui.widgets.measure_choice import MeasureChoice

_STUDY = PermutationTest()


class PermutationTestCard(StudyCard):
    """The measure can be changed with no rerun."""

    def __init__(self, state: State) -> None:
        self._measure = MeasureChoice("Score to test", self.redraw)
        super().__init__(state, _STUDY.title, "Shuffle the labels", self._measure)

    def begin(self) -> None:
        assert self.result
        self.state.study(self.result, _STUDY, self.refuse)

    def redraw(self) -> None:
        result = self.result
        assert result
        measure = self._measure.follow(result.measure)
        scores = result.studies.get(_STUDY.key(result))
        if not isinstance(scores, PermutationScores):
            text = f"Could luck do as well? The same recipe, on {_STUDY.count(result)} shuffles."
            self.offer(text, _STUDY.fits(result))
            return
        chart = scores.chart(measure)
        if chart:
            self.show_chart(chart)
        else:
            self.offer(f"{measure.title} is undefined for this run. Choose another score.")
