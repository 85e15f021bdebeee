"""What every format but ARFF is read into, before its columns are typed."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TypeVar

import pyarrow as pa

from fitbench.engine.core.arrays import Ints
from fitbench.engine.data.table import Kind

Record = tuple[int, list[str]]
"""A line's number and its cells."""

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Sheet:
    """Named columns of cells, with nothing around them."""

    names: list[str]
    columns: list[pa.ChunkedArray]  # of text, or of numbers that are known to be such
    lines: Ints  # each row's line in the file
    has_header: bool = True
    separator: str = ""
    decimal: str = ""  # the mark with which the columns of doubles were written
    siblings: tuple[str, ...] = ()  # a workbook's sheets
    kinds: dict[str, Kind] = field(default_factory=dict)  # those that the file states


def as_text(column: pa.ChunkedArray) -> list[str]:
    """A column's cells, whatever their type. A null one is empty."""
    return column.cast(pa.string()).fill_null("").to_pylist()


def in_threads(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """`map` on every core, for work in Arrow, which releases Python's lock."""
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)
