"""Many rows as text. A cell is spelled only when it is asked for."""

import csv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TextIO, TypeVar

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.core.saving import atomic, inert
from fitbench.engine.reports.office import is_workbook, write_workbook

T = TypeVar("T")
ABSENT = -1
_BLOCK_CELLS = 50_000


@dataclass(frozen=True, eq=False)
class Column:
    """Line i shows `values[positions[i]]`, or nothing if its position is ABSENT."""

    title: str
    values: Floats | Ints
    positions: Ints
    spell: Callable[[Any], str]
    labels: Sequence[str] = ()  # what the values stand for, if they are to sort as words

    def text(self, line: int) -> str:
        """One line's cell."""
        position = self.positions[line]
        return "" if position == ABSENT else self.spell(self.values[position])

    def exported(self, lines: Ints) -> list[str]:
        """These lines' cells, made safe for a spreadsheet."""
        positions = self.positions[lines]
        distinct, codes = np.unique(self.values[positions], return_inverse=True)
        texts = [*(inert(self.spell(value)) for value in distinct.tolist()), ""]
        return np.array(texts, object)[np.where(positions == ABSENT, -1, codes)].tolist()

    def sort_key(self, lines: Ints) -> Floats:
        """NaN for an empty or missing cell."""
        positions = self.positions[lines]
        key = np.where(positions == ABSENT, np.nan, self.values[positions])
        if self.labels:
            import pyarrow as pa  # Python's own sort of many labels would hold up the window
            import pyarrow.compute as pc

            known = ~np.isnan(key)
            ranks = pc.rank(pc.utf8_lower(pa.array(self.labels))).to_numpy()
            key[known] = ranks[key[known].astype(np.intp)]
        return key


@dataclass(frozen=True, eq=False)
class Listing:
    """A long table, in some order of its lines."""

    title: str
    columns: Sequence[Column]
    lines: Ints  # those shown, in order

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def header(self) -> list[str]:
        """The columns' titles."""
        return [column.title for column in self.columns]

    @property
    def text_columns(self) -> set[int]:
        """The places of the columns that hold labels, even if those look like numbers."""
        return {place for place, column in enumerate(self.columns) if column.labels}

    def sorted_by(self, column: int, descending: bool) -> "Listing":
        """Empty and missing cells come last either way."""
        key = self.columns[column].sort_key(self.lines)
        return replace(self, lines=self.lines[np.argsort(-key if descending else key, stable=True)])

    def grid(self) -> Grid:
        """As a grid that spells its cells when they are read."""

        def cell(line: int, column: int) -> str:
            return self.columns[column].text(self.lines[line])

        rows = _Lazy(len(self), lambda line: _Lazy(len(self.columns), partial(cell, line)))
        return Grid(self.title, self.header, rows)

    def write(self, file: TextIO, separator: str = ",", progress: Progress = silent) -> None:
        """Write it as CSV, a block of lines at a time."""
        writer = csv.writer(file, delimiter=separator)
        writer.writerow(map(inert, self.header))
        block = 1 + _BLOCK_CELLS // len(self.columns)
        for start in range(0, len(self), block):
            progress("Writing rows", start / len(self))
            lines = self.lines[start : start + block]
            writer.writerows(zip(*(each.exported(lines) for each in self.columns), strict=True))

    def save(self, path: Path, progress: Progress = silent) -> None:
        """Save it as a CSV file or, if the name says so, as a workbook."""
        if is_workbook(path):
            write_workbook(path, self.grid(), self.text_columns, progress)
            return
        with atomic(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
            self.write(file, progress=progress)


class _Lazy(Sequence[T]):
    def __init__(self, count: int, item: Callable[[int], T]) -> None:
        self._indices, self._item = range(count), item

    def __len__(self) -> int:
        return len(self._indices)

    def __iter__(self) -> Iterator[T]:
        return map(self._item, self._indices)

    def __getitem__(self, index: Any) -> Any:
        chosen = self._indices[index]
        return [*map(self._item, chosen)] if isinstance(chosen, range) else self._item(chosen)
