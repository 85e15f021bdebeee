"""The questions that can be asked of a model, one page each."""

from fitbench.engine.learners.logistic import Logistic
from fitbench.gui.state import ROW_PAGE, State
from fitbench.gui.views.base import Pages

PAGES = {
    "What matters": "fitbench.gui.views.explain.studies:ImportancePage",
    "One attribute": "fitbench.gui.views.explain.attribute:AttributePage",
    ROW_PAGE: "fitbench.gui.views.explain.row:RowPage",
    "Odds ratios": "fitbench.gui.views.explain.studies:OddsPage",
}


class ExplainView(Pages):
    """The last page is in sight only for logistic regression."""

    def __init__(self, state: State) -> None:
        super().__init__(state, PAGES, "pages")
        self._state = state
        state.selection_changed.connect(self._offer_odds)
        self._offer_odds()

    def _offer_odds(self) -> None:
        result = self._state.selected
        is_logistic = result is not None and isinstance(result.recipe.learner, Logistic)
        self.setTabVisible(self.count() - 1, is_logistic)
