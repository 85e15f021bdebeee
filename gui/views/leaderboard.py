"""Auto's model in Classify: the leaderboard, beside the simplest readable model."""

import json

from fitbench.engine.meta.auto.leaderboard import CAPTION, Entry, Leaderboard
from fitbench.engine.recipe import Recipe
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.views.report import MOST_MODEL_LINES
from fitbench.gui.widgets.basic import Card, button, column, label, row, split, tooltip
from fitbench.gui.widgets.fixed_text import FixedText
from fitbench.gui.widgets.grid import GridView


class LeaderboardView(View):
    """Any member, and the readable model, can be run on the same folds as the selected run."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed)
        self._board: Leaderboard | None = None
        self._table = GridView("Leaderboard")
        self._table.setSelectionBehavior(GridView.SelectionBehavior.SelectRows)
        self._table.setSelectionMode(GridView.SelectionMode.SingleSelection)
        self._table.verticalHeader().setDefaultSectionSize(20)
        self._table.selectionModel().currentRowChanged.connect(self._allow_running)
        self._run_alone = button("Run alone", self._run_member)
        caption = label("Inner scores flatter; go by the test above.", "muted", wrap=True)
        caption.setToolTip(tooltip(CAPTION))
        footer = row((caption, 1), self._run_alone)
        board = Card("Leaderboard", column((self._table, 1), footer, gap=4), *self._table.tools())

        self._sacrifice = label(wrap=True)
        self._text = FixedText("Readable model")
        run = button("Run it", self._run_readable, "Test this model's learner on the same folds")
        body = column(row((self._sacrifice, 1), run), (self._text, 1), gap=4)
        self._readable = Card("A model you can read", body, *self._text.tools())
        self.setLayout(column(split((board, 11), (self._readable, 9))))

    def refresh(self) -> None:
        result = self.state.selected
        board = result.description.find(Leaderboard) if result else None
        if board is None or board is self._board:
            return
        self._board = board
        self._table.show_grid(board.table)
        self._table.selectRow(min(1, len(board.entries) - 1))  # the best member
        self._allow_running()
        self._readable.setVisible(board.readable is not None)
        if board.readable:
            self._sacrifice.setText(board.sacrifice)
            self._text.setPlainText(board.readable.text(MOST_MODEL_LINES))

    def _picked_member(self) -> Entry | None:
        place = self._table.currentIndex().row()
        if self._board is None or len(self._board.members) < 2 or place < 1:
            return None
        return self._board.entries[place]

    def _allow_running(self) -> None:
        member = self._picked_member()
        self._run_alone.setEnabled(member is not None)
        help = f"Test “{member.title}” on the same folds" if member else "Pick a member of a blend"
        self._run_alone.setToolTip(tooltip(help))

    def _run_member(self) -> None:
        result, member = self.state.selected, self._picked_member()
        assert result and member
        self.state.repeat(result, learner=result.recipe.learner.changed(only=member.key))

    def _run_readable(self) -> None:
        result = self.state.selected
        assert result and self._board and self._board.readable
        learner = Recipe.checked(learner=json.loads(self._board.readable.settings)).learner
        self.state.repeat(result, learner=learner)
