"""List a file's attributes, and the notes from reading it."""

from argparse import ArgumentParser, Namespace

from fitbench.engine.cli.inputs import read_data
from fitbench.engine.cli.names import data_file
from fitbench.engine.cli.options import (
    add_data_options,
    add_output_options,
    add_reading_options,
    recipe_from,
)
from fitbench.engine.cli.output import json_line, write
from fitbench.engine.reports.attributes import attribute_grid, table_heading
from fitbench.engine.reports.record import table_record


def add_options(command: ArgumentParser) -> None:
    """Say what can be typed after `describe`."""
    command.add_argument("files", metavar="FILE", nargs=1, type=data_file)
    add_output_options(command, "text", "csv", "json")
    add_data_options(command)
    add_reading_options(command)


def perform(options: Namespace) -> int:
    """Describe the table as a run would see it."""
    path = options.files[0]
    table = recipe_from(options).preparation.apply(read_data(path, options))
    if options.format == "json":
        write(json_line(path, table_record(table)), options)
    elif options.format == "csv":
        write(attribute_grid(table).delimited(), options)
    else:
        write(f"{table_heading(table)}\n\n{attribute_grid(table).as_text()}\n", options)
    return 0
