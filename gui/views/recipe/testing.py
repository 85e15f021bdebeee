"""How the recipe is tested."""

from typing import get_args

from fitbench.engine.core.settings import Settings
from fitbench.engine.data.evaluation_methods import AnyMethod
from fitbench.engine.data.later_rows import date_columns
from fitbench.gui.state import State
from fitbench.gui.widgets.forms import ChoiceForm, SettingsForm


class TestingForm(ChoiceForm):
    """The choice of an evaluation method, whose settings may name a column of the open data."""

    def __init__(self, state: State) -> None:
        super().__init__("Test by", get_args(AnyMethod))
        self._state = state

    def new_form(self, settings: Settings) -> SettingsForm:
        return SettingsForm(settings, self._dates)

    def _dates(self, among: str) -> list[str]:
        return [] if self._state.table is None else date_columns(self._state.table)
