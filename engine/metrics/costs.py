"""The cost of each action for each true class."""

from collections.abc import Iterator
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import Settings, setting

MAX_COST = 1e9

PRESETS = {"Case 1": (2.0, 20.0, 1.0), "Case 2": (3.0, 3.0, 3.0), "Case 3": (1.0, 2.0, 20.0)}
"""FP, FN and UC in Pham and Triantaphyllou's three experiments."""

Cost = Annotated[float, Field(ge=0, le=MAX_COST)]


class Costs(Settings):
    """Three costs for the positive class against the rest, or else a full table.

    `table` gives, for each true label, the cost of answering each of its keys in turn, and then of
    leaving the row unclassified.
    """

    fp: float = setting(1.0, "FP", "The cost of a false alarm.", ge=0, le=MAX_COST)
    fn: float = setting(1.0, "FN", "The cost of missing a positive row.", ge=0, le=MAX_COST)
    uc: float = setting(1.0, "UC", "The cost of leaving a row unclassified.", ge=0, le=MAX_COST)
    table: dict[str, tuple[Cost, ...]] | None = None
    aware: bool = setting(
        False,
        "Decide by cost",
        "Take the cheapest action for each row, which may be to leave it unclassified.",
    )

    @model_validator(mode="after")
    def _table_is_whole(self) -> Self:
        if self.table and any(len(row) != len(self.table) + 1 for row in self.table.values()):
            raise ValueError("each row of the table needs a cost per class, then one for no class")
        return self

    def fits(self, labels: tuple[str, ...]) -> bool:
        return self.table is None or set(self.table) == set(labels)

    def matrix(self, labels: tuple[str, ...], positive: int) -> Floats:
        """True classes × actions, the last action being “unclassified”."""
        if not self.fits(labels):
            raise InputError("The cost table is for other classes. Set the costs again.")
        if self.table:
            order = [list(self.table).index(label) for label in labels]
            return np.array([self.table[label] for label in labels])[:, [*order, -1]]
        matrix = np.zeros((len(labels), len(labels) + 1))
        matrix[:, positive], matrix[positive], matrix[:, -1] = self.fp, self.fn, self.uc
        matrix[positive, positive] = 0
        return matrix

    def lines(self) -> Iterator[tuple[str, str]]:
        if not self.table:
            yield "Costs", f"FP {self.fp:g}, FN {self.fn:g}, UC {self.uc:g}"
        else:
            yield "Costs of answering", ", ".join([*self.table, "unclassified"])
            for label, row in self.table.items():
                yield f"… for {label}", ", ".join(f"{cost:g}" for cost in row)
        yield "Decide by cost", "yes" if self.aware else "no"


def unit_costs(classes: int) -> Floats:
    """Without costs, every row that is not right costs 1."""
    return 1 - np.eye(classes, classes + 1)
