"""What the dialogs of Preprocess share."""

from PySide6.QtWidgets import QWidget

from fitbench.engine.filters.preparation import Preparation
from fitbench.gui.state import State
from fitbench.gui.widgets.basic import Notice
from fitbench.gui.widgets.dialogs import Dialog


class StepDialog(Dialog):
    """Asks for one step of preparing. It stays open until that has been applied without a fault."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent, title, "Apply")
        self.refusal = Notice()
        self.setMinimumWidth(460)

    def attempt(self, state: State, preparation: Preparation) -> None:
        """Prepare the data so, and close; or say why that cannot be done."""
        state.prepare(self.windowTitle(), preparation, self.refusal.say, self.close)
