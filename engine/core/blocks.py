"""Blocks: the pieces in which a model or a study describes itself.

The window and each format of report know how to draw each kind of block, and nothing about the
learner or study that made it. Tables are in `grid`, charts in `chart`, and trees in `learners`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from fitbench.engine.core.stored import stored


class Block(ABC):
    """One piece of a description."""

    title: str

    @abstractmethod
    def as_text(self, most_lines: int | None = None) -> str:
        """The block as plain text. One that can be very long stops after `most_lines`."""


@stored("text")
@dataclass(frozen=True)
class Text(Block):
    """Prose, or else lines that are laid out for a fixed-width font."""

    text: str
    title: str = ""
    is_preformatted: bool = True

    def as_text(self, most_lines: int | None = None) -> str:
        return self.text
