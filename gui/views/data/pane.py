"""What the panes of Preprocess share."""

from fitbench.engine.checks.profile import Profile
from fitbench.gui.state import State
from fitbench.gui.views.base import View


class ProfilePane(View):
    """Shows the data as the filters leave it, once in sight."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.profile: Profile | None = None

    def show_profile(self, profile: Profile) -> None:
        self.profile = profile
        self.invalidate()
