"""HBA in the recipe: off or a preset, and then its settings."""

from fitbench.engine.meta.hba.settings import PRESETS, Hba
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import Choice, column, tooltip
from fitbench.gui.widgets.forms import SettingsForm, heading

_HELP = (
    "The Homogeneity-Based Algorithm covers the learner's regions with hyperspheres.\n"
    "Balanced: a row outside them gets the learner's cheapest action.\n"
    "Published: as its authors describe it; a row outside them stays unclassified."
)


class HbaForm(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.recipe_changed)
        self._choice = Choice("HBA")
        self._choice.addItems(["Off", *map(str.capitalize, PRESETS)])
        self._choice.setToolTip(tooltip(_HELP))
        self._choice.activated.connect(self._choose)
        self._form = SettingsForm(Hba())
        self._form.edited.connect(lambda hba: state.edit_recipe(hba=hba))
        self.setLayout(column(heading("HBA", self._choice), self._form, gap=6))

    def refresh(self) -> None:
        hba = self.state.recipe.hba
        self._choice.setCurrentIndex(PRESETS.index(hba.preset) + 1 if hba else 0)
        self._form.setVisible(hba is not None)
        if hba:
            self._form.show_settings(hba)

    def _choose(self, entry: int) -> None:
        hba = self._form.settings.changed(preset=PRESETS[entry - 1]) if entry else None
        self.state.edit_recipe(hba=hba)
