"""The command line: a thin second door to the engine."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fitbench.engine.cli.options import flag, parser, read_options, recipe_from
from fitbench.engine.data.files import Ambiguous, read_table
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.errors import InputError
from fitbench.engine.progress import Progress, silent
from fitbench.engine.reports.attributes import attribute_grid, table_heading
from fitbench.engine.reports.export import FORMATS
from fitbench.engine.reports.record import record, table_record
from fitbench.engine.runner import run
from fitbench.engine.saving import write_text
from fitbench.engine.workers import Threads

_CLEAR_LINE = "\033[K"


def main(arguments: Sequence[str]) -> int:
    options = parser().parse_args(arguments)
    try:
        _refuse_to_overwrite_data(options)
        return {"describe": _describe, "run": _run}[options.command](options)
    except InputError as error:
        _complain(error)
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
    recipe, results, lines = recipe_from(options), [], []
    for path in options.files:
        try:
            started = time.perf_counter()
            source = _read(path, options)
            seconds = time.perf_counter() - started
            if caution := recipe.learner.caution(Sample.of(recipe.preparation.apply(source))):
                _tell(caution.message)
            result = run(source, recipe, Threads(options.jobs), _progress())
        except InputError as error:
            _complain(error, path if len(options.files) > 1 else "")
            continue
        _tell(*(note for note in result.notes if note not in source.notes))
        results.append(result)
        if options.format == "json":
            lines.append(_json_line(path, record(result, load_seconds=seconds)))
    if results:
        _write("".join(lines) or FORMATS[options.format](results), options)
    return int(len(results) < len(options.files))


def _read(path: str, options: Namespace) -> Table:
    table = read_table(Path(path), read_options(options), _progress())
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
    inputs = [Path(path).resolve() for path in (*options.files, options.test) if path]
    if options.output and Path(options.output).resolve() in inputs:
        raise InputError(
            f"--output would overwrite the data in {options.output}. Name another file."
        )
