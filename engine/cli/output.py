"""What commands print: results to `--output` or standard output, the rest to standard error."""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fitbench.engine.cli.options import flag
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.core.saving import check_writable, write_text
from fitbench.engine.data.files import Ambiguous
from fitbench.engine.recipe import Recipe
from fitbench.engine.reports.export import FORMATS
from fitbench.engine.reports.record import record
from fitbench.engine.result import Result

REPORT_FORMATS = (*FORMATS, "json")
_CLEAR_LINE = "\033[K"


def write(text: str, options: Namespace) -> None:
    """Write a command's result to `--output`, or else to standard output."""
    if options.output:
        write_text(options.output, text)
    elif sys.stdout is None:
        raise InputError("Standard output is closed. Name a file with --output.")
    else:
        with standard_output():
            sys.stdout.buffer.write(text.encode())


@contextmanager
def standard_output() -> Iterator[None]:
    """Flush what is printed inside, and turn a failure, as on a full disk, into a plain message."""
    try:
        try:
            yield
        finally:
            if sys.stdout:  # None if it was closed at the start
                sys.stdout.flush()
    except OSError as error:
        sys.stdout = io.TextIOWrapper(io.BytesIO())  # or Python tries again as it exits
        if isinstance(error, BrokenPipeError):
            raise
        raise InputError(f"Cannot write to standard output: {error.strerror}.") from error


def write_reports(load_seconds: dict[Result, float], options: Namespace) -> None:
    """Write the runs' reports in `--format`. Each comes with the time taken to read its file."""
    if options.format == "json":
        lines = (
            json_line(result.source.reading.path, record(result, seconds))
            for result, seconds in load_seconds.items()
        )
        write("".join(lines), options)
    else:
        write(FORMATS[options.format]([*load_seconds]), options)


def json_line(path: str, fields: dict[str, Any]) -> str:
    """One file's figures, as a JSON object on a line of its own."""
    return json.dumps({"file": path, **fields}, allow_nan=False) + "\n"


def tell(*lines: str) -> None:
    """Print notes to standard error, in place of the line of progress."""
    start = _CLEAR_LINE if sys.stderr.isatty() else ""
    try:
        sys.stderr.write(start + "".join(f"{line}\n" for line in lines))
        sys.stderr.flush()
    except OSError:  # a note that cannot be printed must not cost the results
        sys.stderr = io.StringIO()


def complain(error: InputError | MemoryError, path: str = "") -> None:
    """Print a failure as a plain message. `path` names the file at fault, among several."""
    message = str(error)
    if isinstance(error, MemoryError):
        message = "there is not enough memory. Use fewer rows, attributes or --jobs."
    elif isinstance(error, Ambiguous):
        message += f" Say which with {flag(error.key)}."
    tell(f"fitbench: {path}: {message}" if path else f"fitbench: {message}")


def terminal_progress() -> Progress:
    """Shows the activity on one line of standard error, if that is a terminal."""

    def show(activity: str, fraction: float) -> None:
        print(f"{_CLEAR_LINE}{activity}", end="\r", file=sys.stderr)

    return show if sys.stderr.isatty() else silent


def check_destinations(options: Namespace) -> None:
    """Before any work, refuse a `--save` or `--output` that is an input, or cannot be written."""
    inputs = [*(options.files or ()), options.test, options.project]
    if options.recipe:
        inputs.append(getattr(Recipe.read(options.recipe).test, "path", None))
        if not options.recipe.startswith("{"):
            inputs.append(options.recipe)
    taken = {Path(path).resolve() for path in inputs if path}
    for key in ("save", "output"):
        path = getattr(options, key)
        if not path:
            continue
        if Path(path).resolve() in taken:
            raise InputError(f"{flag(key)} would overwrite the data in {path}. Name another file.")
        check_writable(path)
        taken.add(Path(path).resolve())
