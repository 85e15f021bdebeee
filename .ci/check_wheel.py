"""Install the built wheel outside the checkout, in an awkward folder, and use it."""

import os
import subprocess
import tempfile
from pathlib import Path
from zipfile import ZipFile

THREE_CLICKS = """
from fitbench.datasets import dataset
from fitbench.engine.studies.examples import examples
from fitbench.gui.application import start
from fitbench.gui.help import pages
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

window = start()
window.state.data_changed.connect(lambda: window.state.start(then=lambda _: QApplication.exit()))
window.opener.open(dataset("iris"))
QTimer.singleShot(120_000, QApplication.exit)
QApplication.exec()
window.may_close = True
window.close()
assert window.state.selected.scores.correct == 144
assert pages() and all(each.path.exists() for each in examples())
"""

with tempfile.TemporaryDirectory(prefix="fitbench é ") as scratch:
    folder, home = Path(scratch), {f"XDG_{kind}_HOME": scratch for kind in ("CONFIG", "STATE")}
    subprocess.run(["uv", "build", "--quiet", "--out-dir", folder], check=True)
    (wheel,) = folder.glob("*.whl")
    names = {name.split("/")[0].split("-")[0] for name in ZipFile(wheel).namelist()}
    assert names == {"fitbench"}, names
    subprocess.run(
        [
            "uv",
            "run",
            "--quiet",
            "--isolated",
            "--no-project",
            "--with",
            wheel,
            "python",
            "-c",
            THREE_CLICKS,
        ],
        cwd=folder,
        env=os.environ | home | {"QT_QPA_PLATFORM": "offscreen"},
        check=True,
    )
    print("The wheel installs, opens its window and runs iris.")
