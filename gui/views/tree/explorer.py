"""The tree up close: its pruning, the candidate splits at each node, and its rules."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from fitbench.engine.core.numbers import percent
from fitbench.engine.learners.model import Description
from fitbench.engine.learners.tree.learner import DecisionTree
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.meta.selection import Selection
from fitbench.engine.meta.tuning import Tuning
from fitbench.engine.result import Result
from fitbench.engine.studies.pruning import describe_tree, strength_of
from fitbench.gui.state import State
from fitbench.gui.theme import fix_width
from fitbench.gui.views.base import RunView
from fitbench.gui.views.rules import lead_to_rows
from fitbench.gui.views.tree.methods import MethodsPane
from fitbench.gui.views.tree.pane import TreePane
from fitbench.gui.views.tree.rules import RulesPane
from fitbench.gui.widgets.basic import (
    Card,
    ElidedLabel,
    Slider,
    check_box,
    column,
    label,
    link,
    row,
    split,
    tabbed,
)
from fitbench.gui.widgets.grid import GridView


class TreeExplorer(RunView):
    """The tree with a slider for its pruning, above the picked node's details."""

    def __init__(self, state: State) -> None:
        super().__init__(state, "A tree's pruning, rules and rows appear")
        self._result: Result | None = None
        self._pane, self._node = TreePane(state.tasks), 0
        self._pane.picked.connect(self._explain)
        self._cut = check_box(
            "Show what was cut", self._draw, "The grown tree, with the pruned parts in grey"
        )
        self._search = QLineEdit(placeholderText="Find a node", clearButtonEnabled=True)
        self._search.setAccessibleName("Find a node")
        fix_width(self._search, 150)
        self._search.returnPressed.connect(self._find)
        self._slider = Slider("Pruning strength", self._prune, "Further right prunes more")
        self._strength = label(role="muted")
        fix_width(self._strength, 150)
        reset = link("Reset", self._reset, "Go back to the run's own tree")
        rerun = link("Run with this", self._rerun, "Test the tree at this strength")
        pruning = row(label("Pruning"), (self._slider, 1), self._strength, reset, rerun, self._cut)
        picture = column((self._pane.canvas, 1), pruning, gap=4)
        self._card = Card("Tree", picture, self._search, *self._pane.tools())

        self._path, self._verdict = ElidedLabel(role="muted"), label(wrap=True)
        self._candidates, self._rules = GridView("Competing attributes"), RulesPane(state)
        self._candidates.elastic = True
        rows = link("Show its rows", self._show_rows, "List the rows that reach this node")
        self._explanation = label(role="muted", wrap=True)
        words = column(self._path, self._verdict, self._explanation, None, gap=4)
        details = row((words, 1), (self._candidates, 1), gap=16)
        self._node_card = Card("Node", details, rows, *self._candidates.tools())
        lower = tabbed(
            {"Node": self._node_card, "Rules": self._rules, "Pruning methods": MethodsPane(state)}
        )
        self.body.setLayout(column(split((self._card, 7), (lower, 5), vertical=True)))

    def show_run(self, result: Result) -> None:
        learner = result.recipe.learner
        if result is not self._result and isinstance(learner, DecisionTree):
            for detail in result.description.details:
                if isinstance(detail, Tuning):
                    learner = learner.at(detail.axis.key, detail.value)
            self._result, self._scale = result, strength_of(learner, len(result.table))
            self._slider.place(self._scale.share(getattr(learner, self._scale.key)))
            self._show(result, learner, result.description, keep_depth=False)

    def _show(
        self,
        result: Result,
        learner: DecisionTree,
        description: Description,
        keep_depth: bool = True,
    ) -> None:
        tree = description.find(Tree)
        if result is self._result and tree:
            self._learner, self._description, key = learner, description, self._scale.key
            self._strength.setText(f"{learner.displays()[key].label} {getattr(learner, key):g}")
            self._rules.show_tree(tree)
            self._draw(keep_depth)

    def _draw(self, keep_depth: bool = True) -> None:
        self._pane.show_model(self._description, self._cut.isChecked(), keep_depth)
        tree = self._pane.final
        error = percent(tree.errors[tree.widths == 0].sum() / tree.weights[0])
        self._card.title.setText(f"{self._pane.title}, {error} wrong by its leaves' counts")
        self._explain(0)

    def _prune(self, share: float) -> None:
        result = self._result
        assert result
        learner = self._learner.changed(**{self._scale.key: self._scale.value(share)})
        selection = result.description.find(Selection)
        job = describe_tree, result.table, result.recipe, learner, selection and selection.names
        if self.state.tasks.busy and not self.state.tasks.is_working_for(self._slider):
            self._strength.setText("Waiting for the run…")
        self.state.preview(
            self._slider, "Pruning", [job], lambda found: self._show(result, learner, found[0])
        )

    def _reset(self) -> None:
        self.state.tasks.forget(self._slider)
        self._result = None
        self.invalidate()

    def _explain(self, node: int) -> None:
        self._node, tree = node, self._pane.tree
        test = f"tests {tree.attribute_name(node)}; as a leaf, " if tree.widths[node] else ""
        self._node_card.title.setText(
            f"{'This node' if node else 'The root'}: {test}{tree.leaf_text(node)}"
        )
        self._path.setText(tree.conditions(node) or "Click a node, or use the arrow keys.")
        self._verdict.setText(self._pane.verdict(node))
        trace, grown_node = self._pane.trace, self._pane.grown_node(node)
        assert trace, "a run's own tree has one"
        self._explanation.setText(trace.explanation(grown_node))
        self._candidates.show_grid(trace.candidates(grown_node))

    def _show_rows(self) -> None:
        result, tree, node = self._result, self._pane.tree, self._node
        assert result

        title = tree.conditions(node) or "the root"
        lead_to_rows(self, result, title, partial(tree.rows_at, node))

    def _find(self) -> None:
        turn, count = self._pane.find(self._search.text())
        self.state.told.emit(
            f"Match {turn} of {count}. Enter finds the next." if count else "No node matches."
        )

    def _rerun(self) -> None:
        assert self._result
        choosing = self._result.recipe.choosing.changed(tune="off")
        self.state.repeat(self._result, learner=self._learner, choosing=choosing)
