"""A page that never makes the window larger."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from fitbench.gui.state import State
from fitbench.gui.views.base import Deferred


class ScrollingPage(QScrollArea):
    """A deferred page that fills its place, and scrolls only if it cannot shrink to fit."""

    def __init__(self, state: State, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(_Shrinking(state, name))


class _Shrinking(Deferred):
    def __init__(self, state: State, name: str) -> None:
        super().__init__(state, name)
        self.setObjectName("page")

    def heightForWidth(self, width: int) -> int:
        # A scroll area would else give each plot its preferred height, and scroll for that.
        return self.minimumSizeHint().height()
