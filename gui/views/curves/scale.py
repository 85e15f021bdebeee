"""Where probabilities lie along the threshold plot."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.numbers import trimmed
from fitbench.engine.metrics.thresholds import THRESHOLDS

_EXTREME = 0.05  # nearer than this to 0 or 1, an even axis leaves too few pixels to drag in
_MARGIN = 3.5  # in log odds: about 30 times
_TICKS = [*10.0 ** np.arange(-6, 0), 0.5, *(1 - 10.0 ** np.arange(-1, -7, -1))]


def _log_odds(probability: Floats | float) -> Floats:
    inside = np.clip(probability, THRESHOLDS[1] / 2, 1 - THRESHOLDS[1] / 2)
    return np.log(inside / (1 - inside))


@dataclass(frozen=True)
class Scale:
    """Places run from 0 to 1: evenly in probability, or else in log odds between two `ends`."""

    ends: tuple[float, float] | None = None

    @classmethod
    def showing(cls, *probabilities: float) -> "Scale":
        """One with room on both sides of each of these."""
        inside = [each for each in probabilities if 0 < each < 1]
        if all(_EXTREME <= each <= 1 - _EXTREME for each in inside):
            return cls()
        odds = _log_odds(np.array([*inside, 0.5]))
        return cls((odds.min() - _MARGIN, odds.max() + _MARGIN))

    def place(self, probability: Floats | float) -> Floats:
        """Where each probability lies. Those beyond an end lie on it."""
        if self.ends is None:
            return np.asarray(probability)
        return np.interp(_log_odds(probability), self.ends, (0, 1))

    def probability(self, place: float) -> float:
        """The probability at a place. The ends stand for 0 and 1."""
        if self.ends is None or not 0 < place < 1:
            return min(max(place, 0), 1)
        return float(1 / (1 + np.exp(-np.interp(place, (0, 1), self.ends))))

    def ticks(self) -> list[tuple[float, str]]:
        """The places to label, each with its text."""
        values = np.linspace(0, 1, 6) if self.ends is None else _TICKS
        ticks = [(float(self.place(value)), trimmed(value, 6)) for value in values]
        if self.ends is None:
            return ticks
        return [(place, text) for place, text in ticks if 0 < place < 1]
