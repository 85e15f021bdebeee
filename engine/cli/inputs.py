"""The data files and projects that commands read."""

from argparse import Namespace
from typing import TYPE_CHECKING

from fitbench.engine.cli.options import read_options
from fitbench.engine.cli.output import tell, terminal_progress
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import read_table
from fitbench.engine.data.origin import read_source
from fitbench.engine.data.table import Table

if TYPE_CHECKING:
    from fitbench.engine.project import Project


def read_data(path: str, options: Namespace) -> Table:
    """A data file, read as the options say. Its notes go to standard error."""
    read = read_source if options.save else read_table  # only a project needs the checksum
    table = read(path, read_options(options), terminal_progress())
    tell(*table.notes)
    return table


def stored_project(path: str) -> "Project":
    """A project with at least one run. Its notes go to standard error."""
    from fitbench.engine.project import open_project

    project = open_project(path, terminal_progress())
    tell(*project.notes)
    if project.experiments and not project.runs:
        raise InputError(
            f"{path} holds only an experiment. See it with: fitbench experiment {path}"
        )
    if not project.runs:
        raise InputError(f"{path} holds no runs. Open it, start one, and save it.")
    return project
