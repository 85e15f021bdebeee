from fitbench.gui.state import State
from fitbench.gui.views.base import View


class HbaForm(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.recipe_changed)

    def refresh(self) -> None:
        pass
