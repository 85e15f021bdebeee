"""A chart as plain data, which the window and the HTML report both draw."""

from dataclasses import dataclass
from typing import Literal

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.stored import stored

Style = Literal["line", "points", "dashed", "bars", "ring"]
"""`points` is a line with a dot at each point; `ring` circles single points."""


@stored("series")
@dataclass(frozen=True, eq=False)
class Series:
    """One named line or set of marks."""

    name: str
    x: Floats  # of bars: their edges
    y: Floats
    colour: str | int  # one of `colours.TONES`, or a class's number
    style: Style = "line"
    spread: Floats | None = None  # half the height of a band around the line


@stored("chart")
@dataclass(frozen=True, eq=False)
class Chart(Block):
    """Series on two axes. `figures` stands in for the picture in text and CSV."""

    title: str
    x_title: str
    y_title: str
    series: tuple[Series, ...]
    figures: Grid | None = None
    caption: str = ""
    log_x: bool = False
    reverse_x: bool = False

    def as_text(self, most_lines: int | None = None) -> str:
        table = self.figures.as_text() if self.figures else ""
        return "\n\n".join(part for part in (table, self.caption) if part)
