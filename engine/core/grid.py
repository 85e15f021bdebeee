"""A titled table of text, which the window shows, copies and exports."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.saving import inert
from fitbench.engine.core.stored import stored


@stored("table-block")
@dataclass(frozen=True)
class Grid(Block):
    """Rows of text under a header."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def delimited(self, separator: str = ",") -> str:
        """As CSV or, with a tab, for the clipboard."""
        return delimited([self.header, *self.rows], separator)

    def as_text(self, most_lines: int | None = None) -> str:
        """The first column to the left, the others to the right."""
        lines = [self.header, *self.rows]
        first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
        return "\n".join(
            "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
            for name, *cells in lines
        )


def delimited(rows: Iterable[Sequence[str]], separator: str = ",") -> str:
    """Rows of cells as CSV, with none that a spreadsheet would run."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(inert, row) for row in rows)
    return text.getvalue()


def grids_as_csv(grids: Sequence[Grid]) -> str:
    """One below the other, each under its title, padded to one width."""
    rows = [row for grid in grids for row in ([grid.title], grid.header, *grid.rows, [])]
    width = max(map(len, rows))
    return delimited([*row, *[""] * (width - len(row))] for row in rows[:-1])
