"""The tree as rules, and as Graphviz DOT."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication

from fitbench.engine.core.saving import write_text
from fitbench.engine.learners.rules.rule_list import RuleList
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.reports.trees import dot
from fitbench.gui.state import State
from fitbench.gui.views.rules import RulesTable
from fitbench.gui.widgets.basic import link
from fitbench.gui.widgets.dialogs import ask_to_save


class RulesPane(RulesTable):
    """One rule for each leaf of the tree that it is given."""

    def __init__(self, state: State) -> None:
        copy = link("Copy DOT", self._copy_dot, "Copy the tree in Graphviz's language")
        save = link("Save DOT…", self._save_dot, "Save the tree in Graphviz's language")
        super().__init__(state, copy, save)
        self._tree: Tree | None = None

    def show_tree(self, tree: Tree) -> None:
        """List this tree's rules, once in sight."""
        self._tree = tree
        self.invalidate()

    def rules(self) -> Callable[[], RuleList] | None:
        return self._tree.as_rules if self._tree else None

    def _copy_dot(self) -> None:
        tree = self._tree
        if tree:
            self.state.tasks.start(lambda _: dot(tree), QGuiApplication.clipboard().setText)

    def _save_dot(self) -> None:
        tree = self._tree
        path = tree and ask_to_save(self, "Save DOT", "tree", {".dot": "Graphviz"})
        if tree and path:
            self.state.tasks.start(
                lambda _: write_text(path, dot(tree)),
                lambda _: self.state.told.emit(f"Saved {path}"),
            )
