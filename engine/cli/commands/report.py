"""Print a project's stored reports, without refitting."""

from argparse import ArgumentParser, Namespace

from fitbench.engine.cli.inputs import stored_project
from fitbench.engine.cli.options import add_output_options
from fitbench.engine.cli.output import REPORT_FORMATS, write_reports


def add_options(command: ArgumentParser) -> None:
    """Say what can be typed after `report`."""
    command.add_argument("project", metavar="PROJECT")
    add_output_options(command, *REPORT_FORMATS)


def perform(options: Namespace) -> int:
    """Write the report of every run in the project."""
    write_reports(dict.fromkeys(stored_project(options.project).runs, 0.0), options)
    return 0
