"""What a fitted model is: small, plain data that predicts, and describes itself in blocks."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self, TypeVar

from fitbench.engine.core.blocks import Block, Text
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.metrics.predictions import Prediction

T = TypeVar("T")

DecisionRule = Callable[[Prediction], Prediction]
"""How a wrapper turns its inner model's answers into its own, row by row."""


class ShowsAnswers(ABC):
    """Part of a description that shows what the model answers, as a tree's leaves do."""

    @abstractmethod
    def decided_by(self, rule: DecisionRule) -> Self:
        """The same, showing the answers that are really given once the rule has been applied."""


@dataclass(frozen=True)
class Terms:
    """The run's words for things, which a detail needs to present itself."""

    labels: tuple[str, ...]
    loss: str  # what inner folds minimise, such as “error (%)”


class Detail:
    """A record of how a model came about, for reports and views."""

    def blocks(self, terms: Terms) -> list[Block]:
        """What a report shows of it."""
        return []


@stored("description")
@dataclass(frozen=True)
class Description:
    """A fitted model as the user sees it."""

    blocks: tuple[Block, ...] = ()
    remarks: tuple[str, ...] = ()  # paragraphs from whatever wraps the learner
    details: tuple[Detail, ...] = ()

    @classmethod
    def in_words(cls, text: str) -> "Description":
        """Of a model that text alone describes."""
        return cls((Text(text),))

    @property
    def text(self) -> str:
        """The blocks as plain text."""
        return "\n\n".join(block.as_text() for block in self.blocks)

    def find(self, kind: type[T]) -> T | None:
        """The first block or detail of this kind."""
        return next(
            (each for each in (*self.blocks, *self.details) if isinstance(each, kind)), None
        )

    def adding(self, remark: str, *details: Detail) -> "Description":
        """With what a wrapper has to say."""
        remarks = (*self.remarks, remark) if remark else self.remarks
        return replace(self, remarks=remarks, details=(*self.details, *details))

    def decided_by(self, rule: DecisionRule) -> "Description":
        """With every answer that it shows changed by a wrapper's rule."""

        def changed(parts: tuple[T, ...]) -> tuple[T, ...]:
            return tuple(
                part.decided_by(rule) if isinstance(part, ShowsAnswers) else part for part in parts
            )

        return replace(self, blocks=changed(self.blocks), details=changed(self.details))


class Model(ABC):
    """A frozen, `stored` dataclass of plain values and arrays, with no table and no closure."""

    @abstractmethod
    def predict(self, sample: Sample) -> Prediction:
        """Classify rows with the training rows' attributes, never reading their class."""

    @abstractmethod
    def describe(self) -> Description:
        """The model in blocks."""

    def choices(self) -> dict[str, str]:
        """What was chosen from the training rows, for the report's table of folds."""
        return {}

    def threshold(self, positive: int) -> float | None:
        """Of two classes, the probability from which the positive one is answered, if any is.

        Deciding by cost has thresholds of its own, in `metrics.costs`.
        """
        return 0.5

    def shrunk(self, strength: float) -> "Model":
        """With a tree's probabilities drawn towards its root's. Other models stay as they are."""
        return self
