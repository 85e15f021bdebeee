"""Rebalancing in the recipe, with the class counts before and after."""

from functools import partial

from fitbench.engine.data.classes import class_problem
from fitbench.engine.meta.sampling.catalogue import SAMPLERS
from fitbench.engine.reports.sampling import outlook
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import column, label
from fitbench.gui.widgets.forms import ChoiceForm


class ImbalanceForm(View):
    """The choice of a sampler, with its settings."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.recipe_changed)
        self._form = ChoiceForm("Imbalance", list(SAMPLERS.values()), off="Off")
        self._form.choice.setToolTip("Rebalance the classes, in the training rows only")
        self._form.edited.connect(lambda sampler: state.edit_recipe(sampler=sampler))
        self._counts = label("", "muted", wrap=True)
        self._counts.hide()
        self.setLayout(column(self._form, self._counts, gap=4))
        state.part_wanted.connect(self._offer)

    def refresh(self) -> None:
        recipe, table = self.state.recipe, self.state.table
        self._form.show_settings(recipe.sampler)
        if recipe.sampler and table is not None and not class_problem(table):
            work = partial(outlook, table, recipe.sampler, recipe.preparation.positive)
            self.state.tasks.compute(self, work, self._show_counts, self._show_counts)
        else:
            self.state.tasks.forget(self)
            self._counts.hide()

    def _show_counts(self, text: object) -> None:
        self._counts.setText(str(text))
        self._counts.show()

    def _offer(self, part: str) -> None:
        if part == "Imbalance":
            self._form.choice.setFocus()
            self._form.choice.showPopup()
