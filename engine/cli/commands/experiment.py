"""Run every recipe on every file, and give one table of the scores."""

import json
import time
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fitbench.engine.cli.names import data_file
from fitbench.engine.cli.options import (
    add_data_options,
    add_output_options,
    add_reading_options,
    add_run_options,
    read_options,
    recipe_from,
    workers_from,
)
from fitbench.engine.cli.output import tell, terminal_progress, write
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.evaluation_methods import CrossValidation, SuppliedFile
from fitbench.engine.data.files import PROJECT_SUFFIX
from fitbench.engine.metrics.measures import MEASURES_BY_ID
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.experiment import experiment_blocks, experiment_record, failures
from fitbench.engine.reports.export import BLOCK_FORMATS
from fitbench.engine.studies.experiment.analysis import Analysis, leading_measure
from fitbench.engine.studies.experiment.design import DataSet, Experiment, data_files_in
from fitbench.engine.studies.experiment.running import run_experiment
from fitbench.engine.workers import Workers

if TYPE_CHECKING:
    from fitbench.engine.project import Project

USUAL_REPEATS = 10
_SECONDS_BETWEEN_SAVES = 1
_FOLDS_WORTH_PROCESSES = 1_000


class _AddRecipe(Action):
    """`--learner`, `--weka` and `--recipe` each begin a recipe, and `--set` adds to the last."""

    def __call__(
        self, parser: Any, options: Namespace, value: Any, flag: str | None = None
    ) -> None:
        if self.dest != "set":
            options.recipes = [*options.recipes, {self.dest: value, "set": []}]
        elif options.recipes:
            options.recipes[-1]["set"].append(value)
        else:
            parser.error("--set follows the --learner, --weka or --recipe that it changes")


def add_options(command: ArgumentParser) -> None:
    """Say what can be typed after `experiment`."""
    help = "data files, folders of them, or one project whose last experiment goes on"
    command.add_argument("files", metavar="FILE", nargs="+", type=data_file, help=help)
    add_output_options(command, *BLOCK_FORMATS, "json")
    add_data_options(command)
    add_reading_options(command)
    add_run_options(command, _AddRecipe)
    command.set_defaults(recipes=[])
    command.add_argument("--baseline", metavar="N", type=int, default=1, help="default: recipe 1")
    help = "for the many comparisons; default: holm"
    command.add_argument("--correction", choices=["holm", "none"], default="holm", help=help)


def perform(options: Namespace) -> int:
    """Run what has not run, and write the findings. A failure is named, and costs nothing else."""
    experiment, project, path = _experiment(options)
    if not 1 <= options.baseline <= len(experiment.recipes):
        raise InputError(f"--baseline is a recipe's number, from 1 to {len(experiment.recipes)}.")
    keep = _keeper(experiment, project, path)
    try:
        with closing(_workers(experiment, options)) as workers:
            tables = [project.source] if project else []
            run_experiment(experiment, workers, terminal_progress(), keep, tables)
    finally:
        keep(is_last=True)
    measure = MEASURES_BY_ID[options.measure] if options.measure else leading_measure(experiment)
    analysis = Analysis(experiment, measure, options.baseline - 1, options.correction == "holm")
    if options.format == "json":
        write(json.dumps(experiment_record(analysis), allow_nan=False) + "\n", options)
    else:
        write(BLOCK_FORMATS[options.format](experiment_blocks(analysis)), options)
    tell(*(f"fitbench: {failure}" for failure in failures(experiment)))
    return int(bool(failures(experiment)))


def _experiment(options: Namespace) -> tuple[Experiment, "Project | None", str | None]:
    """The experiment, the project that it belongs to, and where that is saved."""
    first = options.files[0]
    if first.lower().endswith(PROJECT_SUFFIX):
        if options.recipes or len(options.files) > 1:
            raise InputError(
                "A project's experiment has its own files and recipes. Give no others."
            )
        project = _opened(first)
        if not project.experiments:
            raise InputError(f"{first} holds no experiment.")
        return project.experiments[-1], project, options.save or first
    experiment = Experiment(_data_sets(options), _recipes(options))
    if not options.save:
        return experiment, None, None
    if not Path(options.save).exists():
        return experiment, _new_project(experiment), options.save
    project = _opened(options.save)
    for earlier in project.experiments:
        if (earlier.data_sets, earlier.recipes) == (experiment.data_sets, experiment.recipes):
            tell(f"Going on with the experiment in {options.save}.")
            return earlier, project, options.save
    return (
        experiment,
        replace(project, experiments=(*project.experiments, experiment)),
        options.save,
    )


def _workers(experiment: Experiment, options: Namespace) -> Workers:
    """Small folds are mostly Python, which threads cannot share; but processes start slowly."""
    test = experiment.recipes[0].test
    folds = test.folds * test.repeats if isinstance(test, CrossValidation) else 1
    folds *= len(experiment.data_sets) * len(experiment.recipes)
    if options.cluster or options.jobs == 1 or folds < _FOLDS_WORTH_PROCESSES:
        return workers_from(options)
    from fitbench.engine.workers.processes import Processes

    return Processes(options.jobs, experiment.recipes[0].warm_up)


def _data_sets(options: Namespace) -> tuple[DataSet, ...]:
    paths = []
    for path in map(Path, options.files):
        paths += data_files_in(path) if path.is_dir() else [path]
    if not paths:
        raise InputError(f"{', '.join(options.files)} holds no data files.")
    reading = json.dumps(read_options(options).overruled)
    return tuple(DataSet.at(path, reading) for path in paths)


def _recipes(options: Namespace) -> tuple[Recipe, ...]:
    if options.test:
        raise InputError("One test file cannot serve many data sets. Use --folds or --split.")
    given = options.recipes or [{"learner": kind} for kind in ("tree", "majority")]
    recipes = [recipe_from(Namespace(**vars(options) | own)) for own in given]
    test = recipes[0].test
    if isinstance(test, SuppliedFile):
        test = CrossValidation()
    if options.repeats is None and isinstance(test, CrossValidation) and test.repeats == 1:
        test = test.changed(repeats=USUAL_REPEATS)
    return tuple(recipe.changed(test=test, seed=recipes[0].seed) for recipe in recipes)


def _opened(path: str) -> "Project":
    from fitbench.engine.project import open_project

    project = open_project(path, terminal_progress())
    tell(*project.notes)
    return project


def _new_project(experiment: Experiment) -> "Project":
    """A project always has a table on show: here, the first that can be read."""
    from fitbench.engine.project import Project

    for data_set in experiment.data_sets:
        with suppress(InputError):
            source, recipe = data_set.read(), Recipe()
            return Project(source, recipe.preparation.apply(source), recipe, (), (experiment,))
    raise InputError("None of the files can be read, so there is no project to save.")


def _keeper(
    experiment: Experiment, project: "Project | None", path: str | None
) -> Callable[..., None]:
    """What saves the project as the cells come in, so that a kill loses little."""
    due = 0.0

    def keep(is_last: bool = False) -> None:
        nonlocal due
        if project and path and (is_last or time.monotonic() >= due):
            from fitbench.engine.project import save_project

            started = time.monotonic()
            save_project(project, path)
            due = time.monotonic() + max(_SECONDS_BETWEEN_SAVES, 10 * (time.monotonic() - started))

    return keep
