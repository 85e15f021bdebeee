"""Choices that the recipe makes inside each training fold."""

from fitbench.engine.learners.search_space import axes_of, axis_of
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import Choice, column, panel, row, tooltip
from fitbench.gui.widgets.forms import SettingsForm, field_label, heading

_WAYS = {
    "Off": ("off", "off"),
    "Complexity": ("cross-validation", "off"),
    "Attributes": ("off", "forward"),
    "Both": ("cross-validation", "forward"),
}
_HELP = "Choose the complexity or the attributes from the training rows alone, in every fold."


class SearchForm(View):
    """The recipe's “Tune” section: what is searched for, and how."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.recipe_changed)
        self._choice, self._axis = Choice("Tune"), Choice("Setting to tune")
        self._choice.addItems(list(_WAYS))
        self._choice.setToolTip(tooltip(_HELP))
        self._choice.textActivated.connect(self._choose)
        self._axis.activated.connect(self._choose_axis)
        self._form = SettingsForm(state.recipe.choosing)
        self._form.edited.connect(lambda choosing: state.edit_recipe(choosing=choosing))
        self._axis_row = panel(row(field_label("Setting to tune"), (self._axis, 1), gap=6))
        self.setLayout(column(heading("Tune", self._choice), self._axis_row, self._form, gap=5))

    def refresh(self) -> None:
        choosing, learner = self.state.recipe.choosing, self.state.recipe.learner
        tunes, selects = choosing.tune != "off", choosing.select != "off"
        self._choice.setCurrentIndex(tunes + 2 * selects)
        self._form.setVisible(tunes or selects)
        self._form.show_settings(choosing)
        self._axis_row.setVisible(tunes)
        if tunes:
            axes, axis = axes_of(learner), axis_of(learner, choosing.tuned)
            titles = [each.title for each in axes] or ["This learner has none"]
            self._axis.offer(titles, axes.index(axis) if axis else 0)

    def _choose(self, way: str) -> None:
        choosing = self.state.recipe.choosing
        tune, select = _WAYS[way]
        if "off" not in (select, choosing.select):
            select = choosing.select
        self.state.edit_recipe(choosing=choosing.changed(tune=tune, select=select))

    def _choose_axis(self, index: int) -> None:
        recipe = self.state.recipe
        axes = axes_of(recipe.learner)
        if axes:
            self.state.edit_recipe(choosing=recipe.choosing.changed(tuned=axes[index].key))
