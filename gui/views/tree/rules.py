"""The tree as rules, and as Graphviz DOT."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from fitbench.engine.core.saving import write_text
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.reports.trees import dot, rules_grid
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import (
    Card,
    column,
    link,
)
from fitbench.gui.widgets.dialogs import ask_to_save
from fitbench.gui.widgets.sorted_grid import SortedGrid


class RulesPane(View):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._tree: Tree | None = None
        self._table = SortedGrid("Rules")
        self._table.elastic, self._table.cells.text_columns = True, 2
        copy = link("Copy DOT", self._copy_dot, "Copy the tree in Graphviz's language")
        save = link("Save DOT…", self._save_dot, "Save the tree in Graphviz's language")
        self.setLayout(
            column(Card("One rule for each leaf", self._table, copy, save, *self._table.tools()))
        )

    def show_tree(self, tree: Tree) -> None:
        self._tree = tree
        self.invalidate()

    def refresh(self) -> None:
        if self._tree:
            self.state.tasks.compute(self, partial(rules_grid, self._tree), self._table.show_rows)

    def _copy_dot(self) -> None:
        if tree := self._tree:
            self.state.tasks.start(lambda _: dot(tree), QGuiApplication.clipboard().setText)

    def _save_dot(self) -> None:
        if (tree := self._tree) and (
            path := ask_to_save(self, "Save DOT", "tree", {".dot": "Graphviz"})
        ):
            self.state.tasks.start(
                lambda _: write_text(path, dot(tree)),
                lambda _: self.state.told.emit(f"Saved {path}"),
            )
