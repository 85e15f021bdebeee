"""The run's score beside those that it gets on shuffled labels."""

from functools import partial

import numpy as np
import pyqtgraph as pg

from fitbench.engine.core.numbers import fixed
from fitbench.engine.metrics.measures import MEASURES
from fitbench.engine.studies.permutation_test import (
    PermutationScores,
    luck_fits,
    permutation_scores,
)
from fitbench.gui.state import State
from fitbench.gui.theme import colour
from fitbench.gui.views.overfitting.card import StudyCard
from fitbench.gui.widgets.basic import Choice

_KEY = "luck"
_SLOW_SECONDS = 0.5


class LuckCard(StudyCard):
    def __init__(self, state: State) -> None:
        self._measure = Choice("Score to test", 11)
        self._measure.addItems([each.title for each in MEASURES])
        self._measure.activated.connect(lambda: self.redraw())
        super().__init__(state, "Shuffled labels", "Shuffle the labels", self._measure)

    @property
    def _shuffles(self) -> int:
        """Enough for a p of 0.01; for a slow run, of 0.04."""
        return 24 if self.result and self.result.seconds > _SLOW_SECONDS else 99

    def begin(self) -> None:
        assert self.result
        self.state.study(
            self.result, _KEY, partial(permutation_scores, self.result, self._shuffles), self.refuse
        )

    def redraw(self) -> None:
        assert self.result
        luck, measure = self.result.studies.get(_KEY), MEASURES[self._measure.currentIndex()]
        if not isinstance(luck, PermutationScores):
            text = f"Could luck do as well? The same recipe, on {self._shuffles} shuffles."
            self.offer(text, luck_fits(self.result, self._shuffles))
            return
        real, shuffled = luck.real(measure), luck.shuffled(measure)
        if np.isnan(real) or not len(shuffled):
            self.offer(f"{measure.title} is undefined for this run. Choose another score.")
            return
        legend = [("Shuffled labels", colour("faint")), ("Real labels", colour("wrong"))]
        self.plot.begin(measure.title, "Shuffles", legend)
        counts, edges = np.histogram(
            shuffled, 30, (min(real, shuffled.min()), max(real, shuffled.max()))
        )
        bars = {"x0": edges[:-1], "x1": edges[1:], "height": counts}
        self.plot.addItem(pg.BarGraphItem(**bars, brush=colour("faint"), pen=colour("surface")))
        self.plot.add_line(([real, real], [0, counts.max()]), colour("wrong"), 3)
        ours, theirs = (fixed(each, measure.places) for each in (real, shuffled.mean()))
        self.show_plot(
            f"{ours} against {theirs} by luck. {luck.matched(measure)} of {len(shuffled)} "
            f"shuffles did as well: p = {luck.p_value(measure):.2f}."
        )
