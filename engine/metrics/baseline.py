"""The cost to beat: that of giving every row the same answer."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.metrics.predictions import UNCLASSIFIED


@dataclass(frozen=True)
class ConstantAnswer:
    """One answer for all rows, and its total cost (TC): the mean cost of 100 rows."""

    label: int | None  # None is no answer: every row is left unclassified
    total_cost: float

    @property
    def action(self) -> int:
        """The answer as a column of the costs."""
        return UNCLASSIFIED if self.label is None else self.label

    def in_words(self, labels: tuple[str, ...]) -> str:
        """As users read it, given the names of the classes."""
        return "never answering" if self.label is None else f"always “{labels[self.label]}”"


def best_constant(class_weights: Floats, costs: Floats) -> ConstantAnswer:
    """The cheapest answer for rows whose classes weigh this much. A tie goes to a class.

    `costs` is true classes × actions, the last action being no answer.
    """
    present = class_weights > 0
    totals = 100 * class_weights[present] @ costs[present] / class_weights.sum()
    is_cheapest = np.isclose(totals, np.nanmin(totals), rtol=1e-12, atol=0)
    action = int(is_cheapest.argmax())
    label = action if action < len(class_weights) else None
    return ConstantAnswer(label, float(totals[action]))
