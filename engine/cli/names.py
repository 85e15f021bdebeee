"""The names that can be typed. The window's launch reads this file, so it imports little."""

from pathlib import Path

from fitbench.datasets import SUMMARIES, dataset

COMMANDS = (  # each is a module in commands/
    "describe",
    "run",
    "report",
    "predict",
    "export",
    "study",
    "experiment",
    "explain",
)


def data_file(name: str) -> str:
    """The path as typed or, if there is no such file, that of the bundled set with this name."""
    if name in SUMMARIES and not Path(name).is_file():
        return str(dataset(name))
    return name
