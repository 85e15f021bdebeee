"""Work the real window on one file, and print each step's time and longest stall as JSON."""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import peers  # noqa: F401 (one thread for each worker, as in the program)

# isort: split
import psutil
from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtTest import QTest

from fitbench.gui.application import start

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from driver import Driver


class Stopwatch(Driver):
    """It waits in Qt's own loop, as a user does, and notes how late a 1 ms timer comes."""

    def settle(self) -> None:
        loop, calm = QEventLoop(), [0]

        def tick() -> None:
            now = time.perf_counter()
            self.stall, self.ticked = max(self.stall, now - self.ticked), now
            calm[0] = calm[0] + 1 if self.state.tasks.idle else 0
            if calm[0] > 2:
                loop.quit()

        timer = QTimer(interval=1)
        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        timer.stop()

    def pause(self, seconds: float) -> None:
        QTimer.singleShot(round(1000 * seconds), (loop := QEventLoop()).quit)
        loop.exec()

    def time(self, action: Callable[[], object]) -> str:
        self.stall, self.ticked = 0.0, (started := time.perf_counter())
        action()
        self.settle()
        return f"{1000 * (time.perf_counter() - started):,.0f} / {1000 * self.stall:.0f}"


def memory_growth(user: Stopwatch) -> str:
    """Of the window and its workers, over fifty runs that are each deleted."""

    def after(runs: int) -> int:
        for _ in range(runs):
            user.time(lambda: user.click("Start"))
            user.click("Delete")
        own = psutil.Process()
        return sum(each.memory_info().rss for each in (own, *own.children()))

    before = after(10)
    return f"{(after(50) - before) / 1e6:+.1f} MB"


def main(path: Path, folder: Path) -> None:
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    window = start()
    user, project = Stopwatch(window, QTest), folder / "timed.fitbench"
    user.pause(8)  # while a user finds the file, the workers warm up

    def save() -> None:
        window.projects.save_as(project)

    def cancel() -> None:
        """Until the next task in the queue has run, which is when the workers have been stopped."""
        window.state.cancel()
        window.state.tasks.queue(lambda _: None, lambda _: None)

    steps: dict[str, Callable[[], object]] = {
        "Open, with figures and checks": lambda: user.open(path),
        "Data table": lambda: user.go("Data"),
        "Sort it": lambda: user.find("Data").horizontalHeader().sectionClicked.emit(2),
        "Scatter": lambda: user.go("Scatter"),
        "Classify tab": lambda: user.go("Classify"),
        "Start: tree, 10 folds": lambda: user.click("Start"),
        "Summary": lambda: user.go("Evaluate"),
        **{
            view: lambda view=view: user.go(view)
            for view in ("Curves", "Classifier errors", "Tree")
        },
        "Pruning slider": lambda: user.slide("Pruning strength", 0.3),
        **{
            view: lambda view=view: user.go(view)
            for view in ("Overfitting", "Regions", "Compare", "Each row")
        },
        "Save project": save,
        "Reopen it": lambda: user.open(project),
    }
    found = {name: user.time(action) for name, action in steps.items()}
    user.go("Classify")
    user.type("Repeats", "100")
    user.click("Start", wait=False)
    user.pause(0.3)
    found["Cancel"] = user.time(cancel)
    user.type("Repeats", "1")
    if user.state.table.values.size < 10**5:
        user.pause(8)
        found["Fifty runs"] = memory_growth(user)
        user.choose("HBA", "Balanced")
        found["Start: Tree-HBA"] = user.time(lambda: user.click("Start"))
        user.go("Evaluate", "Hyperspheres")
        found["HBA slider"] = user.time(lambda: user.slide("α+", 0.6))
    print(json.dumps(found))
    window.may_close = True
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
