"""Progress, the time left, and Cancel."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from fitbench.gui.state import State
from fitbench.gui.widgets.basic import STRETCH, label, link, panel, row

_STEPS = 1000


class StatusBar(QStatusBar):
    def __init__(self, state: State) -> None:
        super().__init__(sizeGripEnabled=False)
        self._state, self._started, self._share = state, 0.0, 0.0
        self._activity, self._left = label(), label(role="muted")
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(220)
        cancel = link("Cancel", state.cancel, "Stop the work in progress (Esc)")
        self._strip = panel(row(self._activity, self._bar, self._left, cancel, STRETCH, gap=10))
        self._strip.setContentsMargins(10, 0, 0, 0)
        self.addWidget(self._strip, 1)
        self._strip.hide()
        self.setFixedHeight(28)
        self._appear = QTimer(self, singleShot=True, interval=80)  # quick work does not flicker
        self._appear.timeout.connect(self._strip.show)
        state.tasks.busy_changed.connect(self._show_busy)
        state.tasks.progressed.connect(self._show_progress)
        state.told.connect(self._tell)

    def _tell(self, text: str) -> None:
        if not self._state.tasks.busy:  # a message would cover Cancel
            self.showMessage(f"  {text}", 6000)

    def _show_busy(self, busy: bool) -> None:
        if busy:
            self.clearMessage()
            self._share = 1
            self._show_progress("Working", 0)
            self._appear.start()
        else:
            self._appear.stop()
        self._strip.hide()

    def _show_progress(self, activity: str, share: float) -> None:
        if share < self._share:  # the next task has begun
            self._started = time.monotonic()
            self._left.clear()
        elapsed = time.monotonic() - self._started
        if share > self._share and elapsed > 1:
            left = elapsed * (1 - share) / share
            self._left.setText(
                f"about {left / 60:.0f} min left"
                if left > 90
                else f"about {max(left, 1):.0f} s left"
            )
        self._share = share
        self._activity.setText(activity)
        self._bar.setValue(round(share * _STEPS))
