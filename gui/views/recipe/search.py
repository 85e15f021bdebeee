"""Choices that the recipe makes inside each training fold."""

from fitbench.engine.learners.search_space import axes_of
from fitbench.engine.meta.search import can_be_tuned_together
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
        self._partner = Choice("Together with")
        self._partner.setToolTip(tooltip("A second setting. Each takes its best value in turn."))
        self._partner.activated.connect(lambda: self._tune(self._partner.currentData()))
        first = row(field_label("Setting to tune"), (self._axis, 1), gap=6)
        second = row(field_label("Together with"), (self._partner, 1), gap=6)
        self._axis_row = panel(column(first, second, gap=5))
        self.setLayout(column(heading("Tune", self._choice), self._axis_row, self._form, gap=5))

    def refresh(self) -> None:
        choosing = self.state.recipe.choosing
        tunes, selects = choosing.tune != "off", choosing.select != "off"
        self._choice.setCurrentIndex(tunes + 2 * selects)
        self._form.setVisible(tunes or selects)
        self._form.show_settings(choosing)
        self._axis_row.setVisible(tunes)
        if tunes:
            self._show_axes()

    def _choose(self, way: str) -> None:
        choosing = self.state.recipe.choosing
        tune, select = _WAYS[way]
        if "off" not in (select, choosing.select):
            select = choosing.select
        self.state.edit_recipe(choosing=choosing.changed(tune=tune, select=select))

    def _show_axes(self) -> None:
        learner = self.state.recipe.learner
        axes = axes_of(learner)
        by_path = {axis.key: axis for axis in axes}
        tuned = [by_path[path] for path in self.state.recipe.choosing.paths if path in by_path]
        first = next(iter(tuned or axes), None)
        titles = [each.title for each in axes] or ["This learner has none"]
        self._axis.offer(titles, axes.index(first) if first else 0)
        # Each entry stands for all the paths that choosing it would tune.
        self._partner.offer(["nothing else"], 0)
        if first is None:
            return
        self._partner.setItemData(0, first.key)
        offers = [
            [first, other]
            for other in axes
            if other != first and can_be_tuned_together(learner, first, other)
        ]
        if len(tuned) > 1 and tuned not in offers:  # a recipe's file may name three or more
            offers.append(tuned)
        for offer in offers:
            title = ", ".join(axis.title for axis in offer[1:])
            self._partner.addItem(title, ",".join(axis.key for axis in offer))
        if tuned in offers:
            self._partner.setCurrentIndex(offers.index(tuned) + 1)

    def _choose_axis(self, index: int) -> None:
        axes = axes_of(self.state.recipe.learner)
        if axes:
            self._tune(axes[index].key)

    def _tune(self, paths: str | None) -> None:
        self.state.edit_recipe(choosing=self.state.recipe.choosing.changed(tuned=paths))
