"""The status bar."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from fitbench.gui.state import State
from fitbench.gui.widgets.basic import STRETCH, label, link, panel, row

_STEPS = 1000


class StatusBar(QStatusBar):
    """Progress, the time left and Cancel; passing messages; and the cluster while one is in use."""

    def __init__(self, state: State) -> None:
        super().__init__(sizeGripEnabled=False)
        self._state, self._started, self._fraction = state, 0.0, 0.0
        self._expected: float | None = None  # the seconds that the whole task will take
        self._activity, self._left = label(), label(role="muted")
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(220)
        cancel = link("Cancel", state.cancel, "Stop the work in progress (Esc)")
        self._strip = panel(row(self._activity, self._bar, self._left, cancel, STRETCH, gap=10))
        self._strip.setContentsMargins(10, 0, 0, 0)
        self.addWidget(self._strip, 1)
        self._strip.hide()
        self._address = label()
        leave = link("Work here", lambda: state.use_cluster(""), "Run later work on this machine")
        self._cluster = panel(row(self._address, leave, gap=10))
        self._cluster.setContentsMargins(0, 0, 10, 0)
        self.addPermanentWidget(self._cluster)
        self._cluster.hide()
        self.setFixedHeight(28)
        self._appear = QTimer(self, singleShot=True, interval=80)  # quick work does not flicker
        self._appear.timeout.connect(self._strip.show)
        state.tasks.busy_changed.connect(self._show_busy)
        state.tasks.progressed.connect(self._show_progress)
        state.told.connect(self._tell)
        state.cluster_changed.connect(self._show_cluster)

    def _show_cluster(self) -> None:
        address = self._state.cluster_address
        self._address.setText(f"Runs send your data to the cluster at {address}")
        self._cluster.setVisible(bool(address))

    def _tell(self, text: str) -> None:
        if not self._state.tasks.busy:  # a message would cover Cancel
            self.showMessage(f"  {text}", 6000)

    def _show_busy(self, busy: bool) -> None:
        if busy:
            self.clearMessage()
            self._fraction = 1
            self._show_progress("Working", 0)
            self._appear.start()
        else:
            self._appear.stop()
        self._strip.hide()

    def _show_progress(self, activity: str, fraction: float) -> None:
        now = time.monotonic()
        if fraction < self._fraction:  # the next task has begun
            self._started, self._expected = now, None
        elapsed = now - self._started
        if fraction > self._fraction and elapsed > 1:
            self._expected = elapsed / fraction
        self._left.setText(_time_left(elapsed, self._expected))
        self._fraction = fraction
        self._activity.setText(activity)
        self._bar.setValue(round(fraction * _STEPS))


def _time_left(elapsed: float, expected: float | None) -> str:
    """It counts down between steps, since one fold of a slow learner can take a minute."""
    if expected is None:
        return "estimating the time left" if elapsed > 2 else ""
    left = expected - elapsed
    if left > 90:
        return f"about {left / 60:.0f} min left"
    return f"about {max(left, 1):.0f} s left"
