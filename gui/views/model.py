"""The picture of the selected run's model, by the kind of block that describes it."""

from PySide6.QtWidgets import QStackedLayout

from fitbench.engine.core.stored import BY_CLASS
from fitbench.engine.result import Result
from fitbench.gui.state import State
from fitbench.gui.views.base import Deferred, View

VIEWS = {
    "tree": "fitbench.gui.views.tree.view:TreeView",
    "rule-list": "fitbench.gui.views.rules:RuleListView",
    "bayes-graph": "fitbench.gui.views.bayes_graph:BayesGraphView",
    "members": "fitbench.gui.views.members:MembersView",
    "leaderboard": "fitbench.gui.views.leaderboard:LeaderboardView",
}
"""By the block's stored tag. Each view takes the state, and follows the selected run."""


def view_of(result: Result) -> str | None:
    """The name of the view for this run's model, if it has more to show than the report."""
    tags = (BY_CLASS[type(block)].tag for block in result.description.blocks)
    return next((VIEWS[tag] for tag in tags if tag in VIEWS), None)


class ModelView(View):
    """Holds each kind of view, built on first sight."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed)
        self._stack = QStackedLayout(self)
        self._pages: dict[str, Deferred] = {}

    def refresh(self) -> None:
        name = self.state.selected and view_of(self.state.selected)
        if not name:
            return
        if name not in self._pages:
            self._pages[name] = Deferred(self.state, name)
            self._stack.addWidget(self._pages[name])
        self._stack.setCurrentWidget(self._pages[name])
