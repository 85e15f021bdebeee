"""Reading and writing data files."""

from fitbench.engine.data.files.formats import PROJECT_SUFFIX, SUFFIXES
from fitbench.engine.data.files.options import Ambiguous, ReadOptions
from fitbench.engine.data.files.reading import read_like, read_table
from fitbench.engine.data.files.roles import SYNTHETIC_MARK
from fitbench.engine.data.files.writing import write_table

__all__ = [
    "PROJECT_SUFFIX",
    "SUFFIXES",
    "SYNTHETIC_MARK",
    "Ambiguous",
    "ReadOptions",
    "read_like",
    "read_table",
    "write_table",
]
