"""Reading and writing data files."""

import re
from pathlib import Path

import numpy as np

from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.errors import InputError
from fitbench.engine.progress import Progress, silent
from fitbench.engine.settings import Settings

SUFFIXES = (".arff",)
_WORD = re.compile(r"""'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|(%.*|[{}]|[^\s,{}%]+)""")


class ReadOptions(Settings):
    pass


class Ambiguous(InputError):
    key: str
    choices: dict[str, str]


def read_table(
    path: Path | str, options: ReadOptions | None = None, progress: Progress = silent
) -> Table:
    attributes, rows = [], []
    for line in Path(path).read_text("latin-1").splitlines():
        words = [a or b or c for a, b, c in _WORD.findall(line) if not c.startswith("%")]
        if words and words[0].lower() == "@attribute":
            labels = tuple(words[3:-1]) if words[2] == "{" else ()
            attributes.append(Attribute(words[1], Kind.NOMINAL if labels else Kind.NUMERIC, labels))
        elif words and not words[0].startswith("@"):
            rows.append(
                [
                    np.nan if word == "?" else a.labels.index(word) if a.labels else float(word)
                    for a, word in zip(attributes, words, strict=True)
                ]
            )
    values = np.array(rows, float, order="F")
    name = Path(path).stem
    return Table(name, tuple(attributes), values, np.ones(len(rows)), len(attributes) - 1)


def read_like(path: Path | str, training: Table, progress: Progress = silent) -> Table:
    table = read_table(path)
    if table.attributes != training.attributes:
        raise InputError(f"{table.name} does not have the attributes of {training.name}.")
    return table
