"""Draw the manual's pictures again: uv run scripts/screenshots.py"""

import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from fitbench.docs import FOLDER
from fitbench.gui.application import start

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from driver import Driver


def main() -> None:
    window = start()
    window.resize(1280, 800)
    user = Driver(window, QTest)
    (FOLDER / "images").mkdir(exist_ok=True)

    def shoot(name: str) -> None:
        window.note.hide()
        user.settle()
        QTest.qWait(100)
        picture = window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
        picture.save(str(FOLDER / "images" / f"{name}.png"))

    user.click("iris")
    shoot("preprocess")
    user.go("Classify")
    user.click("Start")
    shoot("classify")
    user.go("Evaluate")
    shoot("summary")
    user.menu("Pruning")
    user.click("Show what was cut")
    shoot("tree")
    user.menu("The fitting graph")
    user.click("Draw the curve")
    user.click("Shuffle the labels")
    shoot("overfitting")
    user.menu("ASMO")
    user.click("Run none, O-D, SMOTE and ASMO")
    shoot("imbalance")
    user.menu("HBA")
    shoot("hyperspheres")
    window.may_close = True
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as settings:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        main()
