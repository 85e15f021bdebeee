"""List a file's attributes, the notes from reading it, and what the checks find."""

from argparse import ArgumentParser, Namespace

from fitbench.engine.checks.findings import findings
from fitbench.engine.cli.inputs import read_data
from fitbench.engine.cli.names import data_file
from fitbench.engine.cli.options import (
    add_data_options,
    add_output_options,
    add_reading_options,
    recipe_from,
)
from fitbench.engine.cli.output import json_line, tell, write
from fitbench.engine.reports.attributes import attribute_grid, table_heading
from fitbench.engine.reports.record import table_record
from fitbench.engine.reports.text import bulleted


def add_options(command: ArgumentParser) -> None:
    """Say what can be typed after `describe`."""
    command.add_argument("files", metavar="FILE", nargs=1, type=data_file)
    add_output_options(command, "text", "csv", "json")
    add_data_options(command)
    add_reading_options(command)


def perform(options: Namespace) -> int:
    """Describe the table as a run would see it."""
    path = options.files[0]
    preparation, source = recipe_from(options).preparation, read_data(path, options)
    table = preparation.apply(source)
    tell(*(note for note in table.notes if note not in source.notes))
    checks = [finding.text for finding in findings(table, preparation)]
    if options.format == "json":
        write(json_line(path, table_record(table, checks)), options)
    elif options.format == "csv":
        tell(*checks)
        write(attribute_grid(table).delimited(), options)
    else:
        parts = [table_heading(table), attribute_grid(table).as_text()]
        if checks:
            parts.append(f"Checks\n{bulleted(checks)}")
        write("\n\n".join(parts) + "\n", options)
    return 0
