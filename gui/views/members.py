"""An ensemble's members in Classify: their table, beside the one that is picked."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QStackedWidget

from fitbench.engine.learners.model import Description
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.meta.ensembles.members import Members
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.views.report import MOST_MODEL_LINES
from fitbench.gui.views.tree.pane import TreePane
from fitbench.gui.widgets.basic import Card, ElidedLabel, column, panel, row, split
from fitbench.gui.widgets.fixed_text import FixedText
from fitbench.gui.widgets.grid import GridView


class MembersView(View):
    """A member that is a tree is drawn, and any other is shown as its text."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed)
        self._members: Members | None = None
        self._table, self._caption = GridView("Members"), ElidedLabel("", "muted")
        self._table.setSelectionBehavior(GridView.SelectionBehavior.SelectRows)
        self._table.setSelectionMode(GridView.SelectionMode.SingleSelection)
        self._table.selectionModel().currentRowChanged.connect(self._show_member)
        self._pane = TreePane(state.tasks)
        self._tree_tools = panel(row(*self._pane.tools(), gap=6))
        self._text = FixedText("Member's model")
        self._pages = QStackedWidget()
        self._pages.addWidget(self._text)
        self._pages.addWidget(self._pane.canvas)
        table = Card("", self._table, *self._table.tools())
        self._text_tools = panel(row(*self._text.tools(), gap=6))
        self._card = Card("Member", self._pages, self._tree_tools, self._text_tools)
        self.setLayout(column((split((table, 7), (self._card, 13)), 1), self._caption, gap=4))

    def refresh(self) -> None:
        result = self.state.selected
        members = result.description.find(Members) if result else None
        if members is None or members is self._members:
            return
        self._members = members
        self._caption.setText(members.caption)
        self._table.cells.text_columns = 2 if "Learner" in members.table.header else 1
        self._table.show_grid(members.table)
        self._table.selectRow(0)

    def _show_member(self, index: QModelIndex) -> None:
        members, place = self._members, index.row()
        if members is None or not index.isValid():
            return
        tree = members.descriptions[place].find(Tree)
        self._card.title.setText(members.heading(place))
        self._tree_tools.setVisible(tree is not None)
        self._text_tools.setVisible(tree is None)
        self._pages.setCurrentWidget(self._pane.canvas if tree else self._text)
        if tree:
            self._pane.show_model(Description((tree,)))
        else:
            self._text.clear()
            self.state.tasks.compute(
                self, lambda: members.text_of(place, MOST_MODEL_LINES), self._text.setPlainText
            )
