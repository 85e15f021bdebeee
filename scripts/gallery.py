"""Take a picture of every view: uv run scripts/gallery.py FOLDER --soybean soybean.arff

Each case is taken in each theme and size. The options choose a subset. A view that has to scroll,
or that raises the window's least size, is named in the output.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest

from fitbench.datasets import dataset
from fitbench.gui.application import start
from fitbench.gui.theme import apply_theme

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from driver import Driver

CASES = ("iris", "glass", "soybean", "rare", "helpdesk")
SIZES = {"small": (1280, 650), "large": (1920, 1080), "scaled": (1280, 650)}
"""In the window's own pixels. "scaled" is a screen set to 150%."""


def options() -> argparse.Namespace:
    """What the command line asks for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--soybean", type=Path, help="its file; without one, it is left out")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--themes", nargs="+", choices=("Light", "Dark"), default=("Light", "Dark"))
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--views", nargs="+", default=[], help="only those with these titles")
    parser.add_argument("--text", type=int, default=100, help="the size of the text, in percent")
    return parser.parse_args()


def rare_outcome(folder: Path) -> Path:
    """A made-up study in which about one patient in twenty relapses."""
    random = np.random.default_rng(1)
    lines = ["age,marker,smoker,relapse"]
    for _ in range(600):
        is_ill = random.random() < 0.05
        age, marker = random.normal(55 + 6 * is_ill, 10), random.normal(4 + 1.5 * is_ill)
        smoker = random.choice(["yes", "no"])
        lines.append(f"{age:.0f},{marker:.2f},{smoker},{'yes' if is_ill else 'no'}")
    path = folder / "relapse.csv"
    path.write_text("\n".join(lines))
    return path


def run_cases(user: Driver, wanted: argparse.Namespace, scratch: Path) -> Iterator[str]:
    """Make each case's run in turn, and give its name."""
    for case in wanted.cases:
        if case == "soybean":
            path = wanted.soybean
        elif case == "rare":
            path = rare_outcome(scratch)
        else:
            path = dataset(case)
        if path is None:
            continue
        user.open(path)
        user.go("Classify")
        user.choose("Costs", "A miss" if case == "rare" else "Off")
        user.choose("HBA", "Balanced" if case == "rare" else "Off")
        user.click("Start")
        yield case


def take_pictures(wanted: argparse.Namespace, sizes: list[str], scratch: Path) -> None:
    """Open the window, and take each case in these sizes."""
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(scratch))
    window = start()
    QSettings().setValue("text size", wanted.text)
    user = Driver(window, QTest)
    for case in run_cases(user, wanted, scratch):
        for theme, size in product(wanted.themes, sizes):
            apply_theme(theme)
            window.resize(*SIZES[size])
            for titles in user.tour(wanted.views):
                name = "-".join([case, *titles, theme, size]).lower().replace(" ", "_")
                window.grab().save(str(wanted.folder / f"{name}.png"))
                if user.overflow() or window.size().toTuple() != SIZES[size]:
                    print(f"{name} does not fit: {user.overflow() or window.size()}")
    window.may_close = True
    window.close()


def main() -> None:
    """Qt fixes its scale as it starts, so the scaled pictures take a process of their own."""
    wanted = options()
    wanted.folder.mkdir(parents=True, exist_ok=True)
    sizes = [size for size in wanted.sizes if size != "scaled"]
    if not sizes:
        os.environ["QT_SCALE_FACTOR"] = "1.5"
    elif "scaled" in wanted.sizes:
        subprocess.run([sys.executable, *sys.argv, "--sizes", "scaled"], check=True)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        take_pictures(wanted, sizes or ["scaled"], Path(scratch))


if __name__ == "__main__":
    main()
