"""Give the predictions of a .fitmodel, or of a project's last run, for new rows, as CSV."""

import io
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from fitbench.engine.cli.inputs import stored_project
from fitbench.engine.cli.names import data_file
from fitbench.engine.cli.options import add_output_options, add_reading_options, read_options
from fitbench.engine.cli.output import tell, terminal_progress, write
from fitbench.engine.predict import MODEL_SUFFIX, predict_file
from fitbench.engine.reports.predictions import new_listing
from fitbench.engine.workers import SERIAL


def add_options(command: ArgumentParser) -> None:
    """Say what can be typed after `predict`."""
    command.add_argument("project", metavar="MODEL", help="a .fitmodel, or a project")
    command.add_argument("files", metavar="FILE", nargs=1, type=data_file)
    add_output_options(command)
    add_reading_options(command)


def perform(options: Namespace) -> int:
    """Write the file's rows, each with its answer."""
    from fitbench.engine.project.model_file import open_model

    if Path(options.project).suffix.lower() == MODEL_SUFFIX:
        predict = open_model(options.project, terminal_progress()).predict_file
    else:
        predict = partial(predict_file, stored_project(options.project).runs[-1])
    classified = predict(Path(options.files[0]), SERIAL, terminal_progress(), read_options(options))
    tell(*classified.notes)
    text = io.StringIO()
    new_listing(classified).write(text)
    write(text.getvalue(), options)
    return 0
