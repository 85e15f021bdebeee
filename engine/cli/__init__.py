"""The command line: a thin second door to the engine."""

import io
import json
import sys
import time
from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from fitbench.engine.cli.options import flag, parser, read_options, recipe_from
from fitbench.engine.core.compiling import TINY_CELLS
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.core.saving import write_text
from fitbench.engine.data.files import Ambiguous, read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.predict import predict_file
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.attributes import attribute_grid, table_heading
from fitbench.engine.reports.export import FORMATS
from fitbench.engine.reports.record import record, table_record
from fitbench.engine.result import Result
from fitbench.engine.runner import run
from fitbench.engine.workers import SERIAL, Threads, Workers
from fitbench.engine.workers.cluster import Cluster

_CLEAR_LINE = "\033[K"


def main(arguments: Sequence[str]) -> int:
    options = parser().parse_args(arguments)
    try:
        _refuse_to_overwrite_data(options)
        commands = {"describe": _describe, "run": _run, "report": _report, "predict": _predict}
        return commands[options.command](options)
    except InputError as error:
        _complain(error)
    except MemoryError:
        _tell("fitbench: there is not enough memory. Use fewer rows, attributes or --jobs.")
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        sys.stdout = io.StringIO()
    return 1


def _describe(options: Namespace) -> int:
    table = recipe_from(options).preparation.apply(_read(options.files[0], options))
    if options.format == "json":
        _write(_json_line(options.files[0], table_record(table)), options)
    elif options.format == "csv":
        _write(attribute_grid(table).delimited(), options)
    else:
        _write(f"{table_heading(table)}\n\n{attribute_grid(table).aligned()}\n", options)
    return 0


def _run(options: Namespace) -> int:
    """One bad file does not cost the others their reports."""
    recipe, results = recipe_from(options), dict[Result, float]()
    with closing(_workers(options)) as workers:
        for path in options.files:
            try:
                started = time.perf_counter()
                source = _read(path, options)
                seconds = time.perf_counter() - started
                if caution := recipe.learner.caution(Sample.of(recipe.preparation.apply(source))):
                    _tell(caution.message)
                if source.values.size > TINY_CELLS:
                    recipe.warm_up()  # loading libraries is not part of the time reported
                result = run(source, recipe, workers, _progress())
            except InputError as error:
                _complain(error, path if len(options.files) > 1 else "")
                continue
            _tell(*(note for note in result.notes if note not in source.notes))
            results[result] = seconds
    if results:
        _write_reports(results, options)
        if options.save:
            from fitbench.engine.project import Project, save_project

            last = [*results][-1]
            save_project(Project(last.source, last.table, recipe, tuple(results)), options.save)
    return int(len(results) < len(options.files))


def _workers(options: Namespace) -> Workers:
    return Cluster(options.cluster) if options.cluster else Threads(options.jobs)


def _stored_runs(path: str) -> tuple[Result, ...]:
    from fitbench.engine.project import open_project

    if not (runs := open_project(path, _progress()).runs):
        raise InputError(f"{path} holds no runs. Open it, start one, and save it.")
    return runs


def _report(options: Namespace) -> int:
    _write_reports(dict.fromkeys(_stored_runs(options.project), 0.0), options)
    return 0


def _predict(options: Namespace) -> int:
    result, text = _stored_runs(options.project)[-1], io.StringIO()
    applied = predict_file(
        result, Path(options.files[0]), SERIAL, _progress(), read_options(options)
    )
    _tell(*applied.notes)
    applied.listing.write(text)
    _write(text.getvalue(), options)
    return 0


def _write_reports(load_seconds: dict[Result, float], options: Namespace) -> None:
    if options.format == "json":
        lines = (
            _json_line(each.source.reading.path, record(each, s))
            for each, s in load_seconds.items()
        )
        _write("".join(lines), options)
    else:
        _write(FORMATS[options.format]([*load_seconds]), options)


def _read(path: str, options: Namespace) -> Table:
    table = read_table(path, read_options(options), _progress())
    _tell(*table.notes)
    return table


def _progress() -> Progress:
    def show(activity: str, share: float) -> None:
        print(f"{_CLEAR_LINE}{activity}", end="\r", file=sys.stderr)

    return show if sys.stderr.isatty() else silent


def _tell(*lines: str) -> None:
    sys.stderr.write(_CLEAR_LINE * sys.stderr.isatty() + "".join(f"{line}\n" for line in lines))
    sys.stderr.flush()


def _complain(error: InputError, path: str = "") -> None:
    advice = f" Say which with {flag(error.key)}." if isinstance(error, Ambiguous) else ""
    _tell(f"fitbench: {path + ': ' if path else ''}{error}{advice}")


def _json_line(path: str, fields: dict[str, Any]) -> str:
    return json.dumps({"file": path, **fields}, allow_nan=False) + "\n"


def _write(text: str, options: Namespace) -> None:
    if options.output:
        write_text(options.output, text)
    else:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.flush()


def _refuse_to_overwrite_data(options: Namespace) -> None:
    inputs = [*(options.files or ()), options.test, getattr(options, "project", None)]
    if options.recipe:
        test = Recipe.read(options.recipe).test
        inputs += [
            None if options.recipe.startswith("{") else options.recipe,
            getattr(test, "path", None),
        ]
    taken = {Path(path).resolve() for path in inputs if path}
    for key in ("save", "output"):
        if path := getattr(options, key):
            if Path(path).resolve() in taken:
                raise InputError(
                    f"{flag(key)} would overwrite the data in {path}. Name another file."
                )
            taken.add(Path(path).resolve())
