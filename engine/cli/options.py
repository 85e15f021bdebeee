"""What can be typed, and the settings that it stands for."""

import sys
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from fitbench.engine.cli.names import data_file
from fitbench.engine.core.errors import InputError
from fitbench.engine.data import evaluation_methods as methods
from fitbench.engine.data.files import ReadOptions, read_table
from fitbench.engine.data.table import Table
from fitbench.engine.meta.catalogue import LEARNERS
from fitbench.engine.meta.hba.settings import PRESETS, Hba
from fitbench.engine.meta.sampling.catalogue import SAMPLERS
from fitbench.engine.meta.search import Search
from fitbench.engine.meta.threshold import Threshold
from fitbench.engine.metrics.costs import Costs
from fitbench.engine.metrics.measures import MEASURES_BY_ID
from fitbench.engine.recipe import Recipe
from fitbench.engine.workers import Threads, Workers, core_count
from fitbench.engine.workers.cluster import Cluster


def flag(key: str) -> str:
    """A setting's key as it is typed: `header_row` gives `--header-row`."""
    return "--" + key.replace("_", "-")


def add_output_options(command: ArgumentParser, *formats: str) -> None:
    """Add `--output` and, if there are formats to choose from, `--format`."""
    if formats:
        command.add_argument("--format", choices=formats, default=formats[0])
    command.add_argument("--output", metavar="PATH", help="default: standard output")


def unset_options() -> dict[str, None]:
    """The options of all commands, not given: what a command has for those that it lacks."""
    everything = ArgumentParser()
    for add in (add_output_options, add_data_options, add_reading_options, add_run_options):
        add(everything)
    return dict.fromkeys(["files", "project", *vars(everything.parse_args([]))])


def add_data_options(command: ArgumentParser) -> None:
    """Add the options that say what each attribute is for."""
    add = command.add_argument_group("the data").add_argument
    add(
        "--class",
        dest="class_name",
        metavar="NAME",
        help="default: one called class, target, label or outcome, or the last",
    )
    add("--ignore", action="append", metavar="NAME", help="leave an attribute out (repeatable)")
    add("--use", action="append", metavar="NAME", help="learn from one that was left out")
    add("--group", metavar="NAME", help="keep this attribute's groups whole in every split")


def add_reading_options(command: ArgumentParser) -> None:
    """Add the options that overrule how a file is read."""
    add = command.add_argument_group("reading the file").add_argument
    for key, display in ReadOptions.displays().items():
        add(flag(key), help=display.help.replace("%", "%%"))
    add("--type", action="append", metavar="NAME=TYPE", help="numeric, nominal, date or text")


def add_run_options(command: ArgumentParser, each_recipe: type[Action] | None = None) -> None:
    """Add the options for the learner, how it is tested, and where it runs.

    `each_recipe` takes the options that name a recipe, for a command that has several.
    """
    naming = each_recipe or "store"
    add = command.add_argument_group("the learner").add_argument
    add("--learner", action=naming, choices=LEARNERS, help="default: tree")
    help = 'a scheme as Weka copies it, such as "J48 -C 0.1 -M 5"'
    add("--weka", action=naming, metavar="SCHEME", help=help)
    help = "a learner's setting (repeatable)"
    add("--set", action=each_recipe or "append", metavar="KEY=VALUE", help=help)
    add(
        "--positive",
        metavar="LABEL",
        help="default: 1 beside 0, yes, true or positive, else the rarest",
    )
    add("--costs", metavar="FP,FN[,UC]", help="score by these costs; a third allows no answer")
    add("--cost-aware", action="store_true", help="also decide by them")
    add("--cost-weights", action="store_true", help="decide by them through row weights")
    add("--threshold", metavar="P", help="answer the positive class from this probability")
    add("--sensitivity", metavar="S", help="choose the threshold for it, such as 0.9, in each fold")
    add("--resample", choices=SAMPLERS, help="rebalance the training rows")
    add("--hba", choices=PRESETS, help="wrap the learner in HBA")
    add("--tune", action="store_true", help="choose the complexity inside each training fold")
    ways = [way for way in get_args(Search.model_fields["select"].annotation) if way != "off"]
    add("--select", choices=ways, help="choose the attributes inside each training fold")
    add("--measure", choices=MEASURES_BY_ID, help="what leads; default: by the costs and classes")
    add(
        "--recipe",
        action=naming,
        metavar="FILE",
        help="settings as a JSON file or text; other options overrule them",
    )
    testing = command.add_argument_group("how to test")
    add = testing.add_mutually_exclusive_group().add_argument
    add("--folds", metavar="N", help="cross-validation (the default, with 10 folds)")
    add("--leave-one-out", action="store_true", help="one fold per row")
    add("--split", metavar="PERCENT", help="train on this percentage of the rows")
    add("--test", metavar="FILE", type=data_file, help="test on another file")
    add("--test-from", metavar="NAME=DATE", help="train before that date, and test from it on")
    add("--on-training", action="store_true", help="test on the training rows (optimistic)")
    testing.add_argument("--repeats", metavar="N", help="repeat the cross-validation or the split")
    testing.add_argument("--subgroup", metavar="NAME", help="also score each value of a column")
    testing.add_argument("--seed", metavar="N", help="default: 1")
    command.add_argument("--save", metavar="PROJECT", help="store the data and the runs")
    add_worker_options(command)


def add_worker_options(command: ArgumentParser) -> None:
    """Add the options that say where jobs run."""
    add = command.add_argument_group("where to run").add_argument
    add("--jobs", metavar="N", type=_cores, default=core_count(), help="cores to use")
    add("--cluster", metavar="ADDRESS", help="send the folds, and the data, to a Dask scheduler")


def _cores(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


def _given(options: Namespace, *keys: str) -> dict[str, Any]:
    return {key: getattr(options, key) for key in keys if getattr(options, key) is not None}


def workers_from(options: Namespace) -> Workers:
    """Where the user wants the folds run. The caller closes them."""
    return Cluster(options.cluster) if options.cluster else Threads(options.jobs)


def read_options(options: Namespace) -> ReadOptions:
    """How the user wants the files read."""
    types = dict(pair.rpartition("=")[::2] for pair in options.type or ())
    return ReadOptions.checked(types=types, **_given(options, *ReadOptions.displays()))


def recipe_from(options: Namespace) -> Recipe:
    """The recipe that `--recipe` gives, overruled by the other options."""
    recipe = Recipe.read(options.recipe) if options.recipe else Recipe()
    in_use = dict.fromkeys(options.use or (), True) | dict.fromkeys(options.ignore or (), False)
    preparation = recipe.preparation.changed(
        in_use=recipe.preparation.in_use | in_use,
        **_given(options, "class_name", "group", "positive"),
    )
    recipe = recipe.changed(
        preparation=preparation, **_given(options, "seed", "measure", "subgroup")
    )
    if options.weka is not None:
        recipe = _with_weka_scheme(recipe, options)
    if options.learner and not isinstance(recipe.learner, LEARNERS[options.learner]):
        recipe = recipe.with_learner(LEARNERS[options.learner]())
    return recipe.changed(
        learner=recipe.learner.with_paths(typed_settings(options)),
        choosing=recipe.choosing.changed(
            **_given(options, "select"), **({"tune": "cross-validation"} if options.tune else {})
        ),
        sampler=SAMPLERS[options.resample]() if options.resample else recipe.sampler,
        hba=(recipe.hba or Hba()).changed(preset=options.hba) if options.hba else recipe.hba,
        costs=_costs(options, recipe.costs),
        threshold=_threshold(options, recipe.threshold),
        test=_method(options, recipe.test),
    )


def _with_weka_scheme(recipe: Recipe, options: Namespace) -> Recipe:
    from fitbench.engine.weka.translation import with_scheme

    @cache
    def source() -> Table:
        if len(options.files or ()) != 1:
            raise InputError("This scheme names attributes or classes by position: give one file.")
        return read_table(options.files[0], read_options(options))

    translated, notes = with_scheme(recipe, options.weka, source)
    if options.learner and translated.learner != recipe.learner:
        raise InputError("--learner and --weka both name a learner. Give one of them.")
    for note in notes:
        print(note, file=sys.stderr)
    return translated


def typed_settings(options: Namespace) -> dict[str, str]:
    """What `--set` gives, by key or dotted path."""
    values = {}
    for pair in options.set or ():
        key, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, not “{pair}”.")
        values[key.strip().replace("-", "_")] = value.strip()
    return values


def _costs(options: Namespace, costs: Costs | None) -> Costs | None:
    if options.costs is not None:
        fp, *others = options.costs.split(",")
        if len(others) not in (1, 2):
            raise InputError(
                f"--costs takes two or three numbers, such as 1,5 or 2,20,1, not “{options.costs}”."
            )
        uc = others[1] if len(others) == 2 else None
        costs = (costs or Costs()).changed(fp=fp, fn=others[0], uc=uc, table=None)
    if options.cost_weights:
        return (costs or Costs()).changed(aware=True, way="weights")
    if options.cost_aware:
        return (costs or Costs()).changed(aware=True)
    return costs


def _threshold(options: Namespace, threshold: Threshold | None) -> Threshold | None:
    if options.threshold is not None and options.sensitivity is not None:
        raise InputError("--threshold and --sensitivity both set the threshold. Give one of them.")
    if options.threshold is not None:
        return Threshold.checked(probability=options.threshold)
    if options.sensitivity is not None:
        return Threshold.checked(sensitivity=options.sensitivity)
    return threshold


def _method(options: Namespace, method: methods.EvaluationMethod) -> methods.EvaluationMethod:
    counts = _given(options, "folds", "repeats")
    is_tested_once = options.test is not None or options.test_from is not None
    if counts and (options.leave_one_out or options.on_training or is_tested_once):
        raise InputError("--repeats goes with cross-validation or --split only.")
    if options.split is not None:
        return methods.PercentageSplit.checked(percent=options.split.removesuffix("%"), **counts)
    if counts:
        repeats_split = isinstance(method, methods.PercentageSplit) and options.folds is None
        if not repeats_split and not isinstance(method, methods.CrossValidation):
            method = methods.CrossValidation()
        return method.changed(**counts)
    if options.test is not None:
        return methods.SuppliedFile(path=Path(options.test))
    if options.test_from is not None:
        column, _, start = options.test_from.rpartition("=")
        if not column or not start:
            raise InputError(
                "--test-from takes NAME=DATE, such as admitted=2021-03-31, "
                f"not “{options.test_from}”."
            )
        return methods.LaterDates(column=column.strip(), start=start.strip())
    if options.leave_one_out:
        return methods.LeaveOneOut()
    return methods.OnTraining() if options.on_training else method
