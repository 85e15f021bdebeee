"""The selected run's tree as a picture, in Classify."""

from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.views.tree.pane import TreePane
from fitbench.gui.widgets.basic import Card, column, label, link, row, tooltip

_HINT = "Click a node for its pruning verdict; double-click to open or close it."


class TreeView(View):
    """The tree, and the verdict on the node that is clicked."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed)
        self._pane, self._verdict = TreePane(state.tasks), label(_HINT, "muted", wrap=True)
        self._pane.picked.connect(lambda node: self._tell(self._pane.verdict(node)))
        explore = link("Explore…", lambda: state.show_page("Tree"), "Pruning, rules and search")
        body = column((self._pane.canvas, 1), row((self._verdict, 1), explore), gap=2)
        self._card = Card("Tree", body, *self._pane.tools())
        self.setLayout(column(self._card))

    def refresh(self) -> None:
        # A label that grew with its text would move the tree between the clicks of a double click.
        self._verdict.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        result = self.state.selected
        if result and result.tree:
            self._pane.show_model(result.description)
            self._card.title.setText(self._pane.title)
            self._tell(_HINT)

    def _tell(self, text: str) -> None:
        self._verdict.setText(text)
        self._verdict.setToolTip(tooltip(text))
