"""Train and test, with one report for each file."""

import time
from argparse import ArgumentParser, Namespace
from contextlib import closing

from fitbench.engine.cli.inputs import read_data
from fitbench.engine.cli.names import data_file
from fitbench.engine.cli.options import (
    add_data_options,
    add_output_options,
    add_reading_options,
    add_run_options,
    recipe_from,
    workers_from,
)
from fitbench.engine.cli.output import (
    REPORT_FORMATS,
    complain,
    tell,
    terminal_progress,
    write_reports,
)
from fitbench.engine.core.compiling import TINY_CELLS
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.runner import run
from fitbench.engine.workers import Workers


def add_options(command: ArgumentParser) -> None:
    """Say what can be typed after `run`."""
    command.add_argument("files", metavar="FILE", nargs="+", type=data_file)
    add_output_options(command, *REPORT_FORMATS)
    add_data_options(command)
    add_reading_options(command)
    add_run_options(command)


def perform(options: Namespace) -> int:
    """Run the recipe on each file. One bad file does not cost the others their reports."""
    recipe = recipe_from(options)
    load_seconds: dict[Result, float] = {}
    with closing(workers_from(options)) as workers:
        for path in options.files:
            try:
                started = time.perf_counter()
                source = read_data(path, options)
                seconds = time.perf_counter() - started
                load_seconds[_run_on(source, recipe, workers)] = seconds
            except (InputError, MemoryError) as error:
                complain(error, path if len(options.files) > 1 else "")
    if load_seconds:
        try:
            write_reports(load_seconds, options)
        finally:  # a report that cannot be printed does not cost the project too
            if options.save:
                _save(tuple(load_seconds), recipe, options.save)
    return int(len(load_seconds) < len(options.files))


def _run_on(source: Table, recipe: Recipe, workers: Workers) -> Result:
    caution = recipe.learner.caution(Sample.of(recipe.preparation.apply(source)))
    if caution:
        tell(caution.message)
    if source.values.size > TINY_CELLS:
        recipe.warm_up()  # loading libraries is not part of the time reported
    result = run(source, recipe, workers, terminal_progress())
    tell(*(note for note in result.notes if note not in source.notes))
    return result


def _save(results: tuple[Result, ...], recipe: Recipe, path: str) -> None:
    from fitbench.engine.project import Project, save_project

    save_project(Project(results[-1].source, results[-1].table, recipe, results), path)
