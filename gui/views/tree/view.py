"""The selected run's tree as a picture, in Classify."""

from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.views.tree.pane import TreePane
from fitbench.gui.widgets.basic import Card, ElidedLabel, column, link, row

_HINT = "Click a node for its pruning verdict; double-click to open or close it."


class TreeView(View):
    """The tree, and the verdict on the node that is clicked."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed)
        self._pane, self._verdict = TreePane(state.tasks), ElidedLabel(_HINT, "muted")
        self._pane.picked.connect(lambda node: self._verdict.setText(self._pane.verdict(node)))
        explore = link("Explore…", lambda: state.show_page("Tree"), "Pruning, rules and search")
        body = column((self._pane.canvas, 1), row((self._verdict, 1), explore), gap=2)
        self._card = Card("Tree", body, *self._pane.tools())
        self.setLayout(column(self._card))

    def refresh(self) -> None:
        if (result := self.state.selected) and result.tree:
            self._pane.show_model(result.description)
            self._card.title.setText(self._pane.title)
            self._verdict.setText(_HINT)
