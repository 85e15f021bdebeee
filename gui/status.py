"""The status bar."""

import time

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from fitbench.gui.state import State
from fitbench.gui.widgets.basic import STRETCH, ElidedLabel, label, link, panel, row

_STEPS = 1000


class StatusBar(QStatusBar):
    """Progress, the time left and Cancel; passing messages; and the cluster while one is in use."""

    def __init__(self, state: State) -> None:
        super().__init__(sizeGripEnabled=False)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self._state, self._started, self._fraction = state, 0.0, 0.0
        self._expected: float | None = None  # the seconds that the whole task will take
        self._activity, self._left = ElidedLabel(), label(role="muted")
        self._bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(220)
        self._cancel = link("Cancel", state.cancel, "Stop the work in progress (Esc)")
        # The texts come last, so that Cancel stays in its place as they change.
        parts = self._bar, self._cancel, self._activity, self._left
        self._strip = panel(row(*parts, STRETCH, gap=10))
        self._strip.setContentsMargins(10, 0, 0, 0)
        self.addWidget(self._strip, 1)
        self._strip.hide()
        self._address = label()
        leave = link("Work here", lambda: state.use_cluster(""), "Run later work on this machine")
        self._cluster = panel(row(self._address, leave, gap=10))
        self._cluster.setContentsMargins(0, 0, 10, 0)
        self.addPermanentWidget(self._cluster)
        self._cluster.hide()
        self._appear = QTimer(self, singleShot=True)
        self._appear.timeout.connect(self._show_strip)
        state.tasks.changed.connect(self._follow_tasks)
        state.tasks.busy_changed.connect(self._show_busy)
        state.tasks.progressed.connect(self._show_progress)
        state.told.connect(self._tell)
        state.cluster_changed.connect(self._show_cluster)

    def sizeHint(self) -> QSize:
        """The same with and without progress, so that the views do not jump."""
        return QSize(0, self.fontMetrics().height() + 14)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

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
        self._appear.stop()
        self._strip.hide()

    def _follow_tasks(self) -> None:
        tasks = self._state.tasks
        if tasks.idle:
            self._appear.stop()
            self._strip.hide()
        elif self._strip.isHidden() and not self._appear.isActive():
            self._appear.start(80 if tasks.busy else 400)  # quick work does not flicker

    def _show_strip(self) -> None:
        """A view's own work reports no steps and cannot be cancelled, but is shown all the same."""
        is_busy = self._state.tasks.busy
        if not is_busy:
            self._show_progress("Working", 0)
            self._left.clear()
        self._cancel.setVisible(is_busy)
        self._strip.setVisible(not self.currentMessage())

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
        self._bar.setMaximum(_STEPS if fraction else 0)  # with no maximum, it only shows life
        self._bar.setValue(round(fraction * _STEPS))


def _time_left(elapsed: float, expected: float | None) -> str:
    """It counts down between steps, since one fold of a slow learner can take a minute."""
    if expected is None:
        return "estimating the time left" if elapsed > 2 else ""
    left = expected - elapsed
    if left > 90:
        return f"about {left / 60:.0f} min left"
    return f"about {max(left, 1):.0f} s left"
