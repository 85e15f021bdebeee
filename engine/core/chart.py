"""A chart as plain data, which the window and the HTML report both draw."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.blocks import Block
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.stored import stored

Style = Literal["line", "points", "dashed", "bars", "ring", "row-bars", "row-dots"]
"""`points` is a line with a dot at each point; `ring` circles single points. The last two are for
a chart with named rows."""

MOST_NAMED_ROWS = 15  # that stay legible in a small window


def round_ticks(low: float, high: float) -> Floats:
    """About six round values at equal steps, which span the range."""
    rough = (high - low or 1) / 6
    decade = 10 ** np.floor(np.log10(rough))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= rough)
    first, last = np.floor(low / step + 1e-9), np.ceil(high / step - 1e-9)
    return step * np.arange(first, max(last, first + 1) + 1)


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
    whiskers: Floats | None = None  # in named rows: each mark's least and greatest x

    @classmethod
    def in_rows(
        cls, name: str, x: Floats, colour: str | int, style: Style, whiskers: Floats | None = None
    ) -> "Series":
        """A mark in each of a chart's named rows, except where x is NaN."""
        rows = np.flatnonzero(~np.isnan(x))
        ends = None if whiskers is None else whiskers[rows]
        return cls(name, x[rows], rows.astype(float), colour, style, whiskers=ends)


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
    row_names: tuple[str, ...] = ()  # from the top, in place of a y axis; y is then a row's number
    y_span: tuple[float, float] | None = None  # that the y axis shows, whatever the values

    @property
    def origin(self) -> float:
        """In named rows: the x of no effect, which has a line, and from which bars start."""
        return 1.0 if self.log_x else 0.0

    @property
    def all_x(self) -> Floats:
        """Every x that is drawn."""
        drawn = [series.x for series in self.series]
        drawn += [each.whiskers.ravel() for each in self.series if each.whiskers is not None]
        values = np.concatenate([*drawn, [self.origin] if self.row_names else []])
        return values[~np.isnan(values)]

    @property
    def log_ticks(self) -> Floats:
        """Round values of x that span all that is drawn, for a logarithmic axis."""
        low, high = self.all_x.min(), self.all_x.max()
        if high < 3 * low:  # too narrow to hold several of 1, 2 and 5
            return round_ticks(low, high)
        powers = np.arange(np.floor(np.log10(low)), np.ceil(np.log10(high)) + 1)
        ticks = np.outer(10**powers, (1, 2, 5) if high < 1000 * low else (1,)).ravel()
        return ticks[max(ticks.searchsorted(low) - 1, 0) : ticks.searchsorted(high) + 1]

    def as_text(self, most_lines: int | None = None) -> str:
        table = self.figures.as_text() if self.figures else ""
        return "\n\n".join(part for part in (table, self.caption) if part)
