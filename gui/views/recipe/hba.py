"""HBA in the recipe: off or a preset, and then its settings."""

from fitbench.engine.meta.hba.settings import PRESETS, Hba
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import Choice, column, label, tooltip
from fitbench.gui.widgets.forms import SettingsForm, heading

_HELP = "The Homogeneity-Based Algorithm covers the learner's regions with hyperspheres."


class HbaForm(View):
    """The choice of preset, what that means, and its settings."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.recipe_changed)
        self._choice = Choice("HBA")
        self._choice.addItems(["Off", *map(str.capitalize, PRESETS)])
        presets = (f"{name.capitalize()}: {meaning}" for name, meaning in PRESETS.items())
        self._choice.setToolTip(tooltip("\n".join([_HELP, *presets])))
        self._choice.activated.connect(self._choose)
        self._meaning = label("", "muted", wrap=True)
        self._form = SettingsForm(Hba())
        self._form.edited.connect(lambda hba: state.edit_recipe(hba=hba))
        self.setLayout(column(heading("HBA", self._choice), self._meaning, self._form, gap=6))

    def refresh(self) -> None:
        hba = self.state.recipe.hba
        self._choice.setCurrentIndex(list(PRESETS).index(hba.preset) + 1 if hba else 0)
        self._form.setVisible(hba is not None)
        self._meaning.setVisible(hba is not None)
        if hba:
            self._meaning.setText(PRESETS[hba.preset])
            self._form.show_settings(hba)

    def _choose(self, entry: int) -> None:
        hba = self._form.settings.changed(preset=list(PRESETS)[entry - 1]) if entry else None
        self.state.edit_recipe(hba=hba)
