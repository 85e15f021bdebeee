"""The block that says how each of Auto's members did, and what a readable model gives up."""

from dataclasses import dataclass

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, percent
from fitbench.engine.core.stored import stored
from fitbench.engine.learners.model import Description
from fitbench.engine.metrics.measures import ACCURACY, LOG_LOSS, MEASURES_BY_ID, Measure

CAPTION = (
    "Scores are from inner folds of the training rows. They chose the weights, so they flatter "
    "the blend: go by the run's own test."
)


@stored("leaderboard-entry")
@dataclass(frozen=True)
class Entry:
    """How one member, or the blend, did on the inner folds."""

    key: str  # the member's; "" for the blend
    title: str
    log_loss: float
    score: float  # by the leaderboard's measure
    weight: float


@stored("readable-model")
@dataclass(frozen=True, eq=False)
class Readable:
    """The simplest model that a person can read, and its score on the same inner folds."""

    title: str
    settings: str  # its learner, as JSON
    score: float
    description: Description  # of its model from all the training rows

    def text(self, most_lines: int | None = None) -> str:
        """The model itself."""
        return "\n\n".join(block.as_text(most_lines) for block in self.description.blocks)


@stored("leaderboard")
@dataclass(frozen=True, eq=False)
class Leaderboard(Block):
    """The blend, and its members from the lowest log loss up."""

    blend: Entry
    members: tuple[Entry, ...]
    measure_id: str
    readable: Readable | None = None
    title: str = "Leaderboard"

    @property
    def measure(self) -> Measure:
        """What is shown beside the log loss."""
        return MEASURES_BY_ID[self.measure_id]

    @property
    def entries(self) -> tuple[Entry, ...]:
        """One for each row of `table`. A lone member is no blend."""
        return (self.blend, *self.members) if len(self.members) > 1 else self.members

    @property
    def table(self) -> Grid:
        """Each entry's weight and inner scores."""
        rows = [
            [
                entry.title,
                percent(entry.weight, 0) if entry.key else "",
                fixed(entry.log_loss, LOG_LOSS.places),
                fixed(entry.score, self.measure.places),
            ]
            for entry in self.entries
        ]
        return Grid(self.title, ["Member", "Weight", LOG_LOSS.title, self.measure.title], rows)

    @property
    def sacrifice(self) -> str:
        """In words, how much the readable model gives up."""
        assert self.readable
        own, blend = (
            fixed(each.score, self.measure.places) for each in (self.readable, self.blend)
        )
        gap = self.blend.score - self.readable.score
        unit = " points" if self.measure is ACCURACY else ""
        amount = fixed(gap, self.measure.places) + unit if gap > 0 and own != blend else "nothing"
        return (
            f"{self.readable.title} gives up {amount}. "
            f"{self.measure.title} on the inner folds: {own}, against the blend's {blend}."
        )

    def as_text(self, most_lines: int | None = None) -> str:
        parts = [self.table.as_text(), CAPTION]
        if self.readable:
            parts += ["--- A readable model ---", self.sacrifice, self.readable.text(most_lines)]
        return "\n\n".join(parts)
