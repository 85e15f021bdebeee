"""A diagram of straight lines and words, which the window, HTML and LaTeX each draw."""

from dataclasses import dataclass
from typing import Literal

from fitbench.engine.core.blocks import Block


@dataclass(frozen=True)
class Stroke:
    """A line through some points. Distances are in pixels, from the top left."""

    points: tuple[tuple[float, float], ...]
    width: float = 1


@dataclass(frozen=True)
class Word:
    """Some text, centred vertically on a point."""

    x: float
    y: float
    text: str
    anchor: Literal["start", "middle", "end"] = "middle"


@dataclass(frozen=True)
class Diagram(Block):
    """`caption` stands in for the picture in plain text."""

    title: str
    width: float
    height: float
    strokes: tuple[Stroke, ...]
    words: tuple[Word, ...]
    caption: str

    def as_text(self, most_lines: int | None = None) -> str:
        return self.caption
