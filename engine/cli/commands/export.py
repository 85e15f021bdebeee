"""Write the last run's model, as a .fitmodel or as an .html calculator."""

from argparse import ArgumentParser, Namespace

from fitbench.engine.core.errors import InputError


def add_options(command: ArgumentParser) -> None:
    """Say what can be typed after `export`."""
    command.add_argument("project", metavar="PROJECT")
    command.add_argument("--output", metavar="PATH", required=True)


def perform(options: Namespace) -> int:
    """Write the model."""
    raise InputError("Models cannot be exported yet.")
