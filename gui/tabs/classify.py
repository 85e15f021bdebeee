"""Classify: the recipe, and what the selected run made of it."""

from PySide6.QtWidgets import QWidget

from fitbench.engine.result import Result
from fitbench.gui.state import State
from fitbench.gui.views.base import RunView
from fitbench.gui.views.headline import Headline
from fitbench.gui.views.model import ModelView, view_of
from fitbench.gui.views.recipe.view import RecipeView
from fitbench.gui.views.report import ReportView
from fitbench.gui.widgets.basic import column, row, split


class ClassifyTab(QWidget):
    """The recipe beside the selected run's headline, model and report."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.setLayout(row(RecipeView(state), (_Outcome(state), 1)))


class _Outcome(RunView):
    def __init__(self, state: State) -> None:
        super().__init__(state, "The scores, the model and the report appear")
        self._model = ModelView(state)
        cards = split((self._model, 11), (ReportView(state), 9), vertical=True)
        self.body.setLayout(column(Headline(state), (cards, 1)))

    def show_run(self, result: Result) -> None:
        self._model.setVisible(view_of(result) is not None)
