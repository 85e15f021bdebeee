"""The threshold in the recipe: the usual one, a fixed one, or one for a target sensitivity."""

from functools import partial

from PySide6.QtCore import QSignalBlocker

from fitbench.engine.meta.threshold import Threshold
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.views.recipe.roles import PositiveChoice
from fitbench.gui.widgets.basic import Choice, column, panel, row, tooltip
from fitbench.gui.widgets.editors import editor_for
from fitbench.gui.widgets.forms import field_label, heading

_CHOICES = {
    "Off": None,
    "Fixed": Threshold(),
    "Target sensitivity": Threshold(sensitivity=0.9),
}


class ThresholdForm(View):
    """The choice of how the threshold is set, its number, and the class that it is for."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.recipe_changed)
        self._choice = Choice("Threshold")
        self._choice.addItems(list(_CHOICES))
        self._choice.setToolTip(
            tooltip("Move the probability from which a row is called positive.")
        )
        self._choice.textActivated.connect(lambda text: state.edit_recipe(threshold=_CHOICES[text]))
        self._editors = {
            key: editor_for(Threshold, key, partial(self._edit, key))
            for key in Threshold.displays()
        }
        self._rows = {
            key: panel(row(field_label(display.label), (self._editors[key].widget, 1), gap=6))
            for key, display in Threshold.displays().items()
        }
        self._positive = PositiveChoice(state)
        first_line = heading("Threshold", self._choice)
        self.setLayout(column(first_line, *self._rows.values(), self._positive, gap=5))

    def refresh(self) -> None:
        threshold, shown = self.state.recipe.threshold, None
        if threshold:
            shown = "probability" if threshold.sensitivity is None else "sensitivity"
            with QSignalBlocker(self._editors[shown].widget):
                self._editors[shown].show(getattr(threshold, shown))
        self._choice.setCurrentIndex([None, "probability", "sensitivity"].index(shown))
        for key, line in self._rows.items():
            line.setVisible(key == shown)
        self._positive.setVisible(bool(threshold) and not self.state.recipe.costs)  # costs have it

    def _edit(self, key: str, value: float | None) -> None:
        self.state.edit_recipe(
            threshold=None if value is None else Threshold.checked(**{key: value})
        )
