"""Train and test, with one report for each file."""

import gc
import time
from argparse import ArgumentParser, Namespace
from contextlib import closing

from fitbench.engine.cli.batch import Batch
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
)
from fitbench.engine.core.compiling import TINY_CELLS
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.sample import Sample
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
    batch = Batch(options)
    failures = 0
    with closing(workers_from(options)) as workers:
        for path in options.files:
            if failures:
                gc.collect()  # a failed run's tables hang on in its traceback
            try:
                result, load_seconds = _run_on(path, recipe, workers, options)
            except (InputError, MemoryError) as error:
                complain(error, path if len(options.files) > 1 else "")
                failures += 1
            else:
                batch.add(result, load_seconds)
    batch.write()
    return 1 if failures else 0


def _run_on(
    path: str, recipe: Recipe, workers: Workers, options: Namespace
) -> tuple[Result, float]:
    """A file's run, and the seconds that reading the file took."""
    started = time.perf_counter()
    source = read_data(path, options)
    load_seconds = time.perf_counter() - started
    caution = recipe.learner.caution(Sample.of(recipe.preparation.apply(source)))
    if caution:
        tell(caution.message)
    if source.values.size > TINY_CELLS:
        recipe.warm_up()  # loading libraries is not part of the time reported
    result = run(source, recipe, workers, terminal_progress())
    tell(*(note for note in result.notes if note not in source.notes), *result.checks)
    return result, load_seconds
