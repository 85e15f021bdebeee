"""The cost of each action for each true class, and the cheapest action for a row."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import Settings, setting
from fitbench.engine.metrics.predictions import UNCLASSIFIED

MAX_COST = 1e9
PRESETS = {"Case 1": (2.0, 20.0, 1.0), "Case 2": (3.0, 3.0, 3.0), "Case 3": (1.0, 2.0, 20.0)}
"""FP, FN and UC in Pham and Triantaphyllou's three experiments."""

Cost = Annotated[float, Field(ge=0, le=MAX_COST)]
_TIE = 1e-9


class Costs(Settings):
    """Costs for the positive class against the rest, or else a full table.

    `table` gives, for each true label, the cost of answering each of its keys in turn. “No answer”
    is allowed only if it has a cost: `uc`, or one more entry in each of the table's rows.
    """

    fp: float = setting(
        1.0, "False alarm", "The cost of calling a negative row positive.", ge=0, le=MAX_COST
    )
    fn: float = setting(
        1.0, "Missed case", "The cost of missing a positive row.", ge=0, le=MAX_COST
    )
    uc: float | None = setting(
        None,
        "No answer",
        "The cost of giving a row no answer. While it is off, every row gets a class.",
        unset="off",
        ge=0,
        le=MAX_COST,
    )
    table: dict[str, tuple[Cost, ...]] | None = None
    aware: bool = setting(False, "Decide by cost", "Seek the least cost, not the fewest errors.")
    way: Literal["probabilities", "weights"] = setting(
        "probabilities",
        "By means of",
        "Take the cheapest action under calibrated probabilities; or, as Weka does by default, "
        "weight each training row by what mistaking it costs.",
        choices={"probabilities": "Probabilities", "weights": "Row weights"},
        when={"aware": (True,)},
    )

    @model_validator(mode="after")
    def _table_is_whole(self) -> Self:
        if self.table:
            spare = {len(row) - len(self.table) for row in self.table.values()}
            if spare not in ({0}, {1}):
                raise ValueError(
                    "each row of the table needs a cost per class, and then all or none of them "
                    "a cost for no answer"
                )
        return self

    @property
    def allows_no_answer(self) -> bool:
        """Whether leaving a row unclassified has a cost of its own."""
        if self.table:
            return any(len(row) > len(self.table) for row in self.table.values())
        return self.uc is not None

    @property
    def summary(self) -> str:
        """The costs in a few plain words."""
        if self.table:
            return "costs from a table"
        no_answer = "" if self.uc is None else f", no answer {self.uc:g}"
        return f"false alarm {self.fp:g}, missed case {self.fn:g}{no_answer}"

    def fits(self, labels: tuple[str, ...]) -> bool:
        """Whether these costs can be used with these classes."""
        return self.table is None or set(self.table) == set(labels)

    def matrix(self, labels: tuple[str, ...], positive: int) -> Floats:
        """True classes × actions, the last action being “no answer”.

        Where that is not allowed it costs as much as the worst mistake, and so is never chosen.
        """
        if not self.fits(labels):
            raise InputError("The cost table is for other classes. Set the costs again.")
        if self.table:
            order = [list(self.table).index(label) for label in labels]
            matrix = np.array([self.table[label] for label in labels])[:, [*order, -1]]
        else:
            matrix = np.zeros((len(labels), len(labels) + 1))
            matrix[:, positive] = self.fp
            matrix[positive] = self.fn
            matrix[positive, positive] = 0
            matrix[:, -1] = self.uc or 0
        if not self.allows_no_answer:
            matrix[:, -1] = matrix[:, :-1].max(axis=1)
        return matrix

    def lines(self) -> Iterator[tuple[str, str]]:
        if self.table:
            actions = [*self.table, "no answer"] if self.allows_no_answer else [*self.table]
            yield "Costs of answering", ", ".join(actions)
            for label, row in self.table.items():
                yield f"… for {label}", ", ".join(f"{cost:g}" for cost in row)
        else:
            yield "Costs", self.summary
        means = {"probabilities": "yes", "weights": "by weighting the training rows"}
        yield "Decide by cost", means[self.way] if self.aware else "no"


def unit_costs(classes: int) -> Floats:
    """Without costs, every row that is not right costs 1."""
    return 1 - np.eye(classes, classes + 1)


def cheapest(shares: Floats, costs: Floats) -> Ints:
    """The action of least expected cost. A tie goes to a label, the likeliest first."""
    expected = shares @ costs
    tied = expected[:, :-1] <= expected.min(axis=1, keepdims=True) * (1 + _TIE)
    return np.where(tied.any(axis=1), np.where(tied, shares, -1).argmax(axis=1), UNCLASSIFIED)


def thresholds(costs: Floats, positive: int) -> tuple[float, float] | None:
    """The probabilities of the positive class between which “no answer” is cheapest.

    Below the first the answer is negative, and from the second positive; they are equal if every
    row gets a class. None if the costs tell the negative classes apart.
    """
    if len(costs) < 2:
        return None
    others = np.delete(costs, positive, axis=0)
    on_negative, on_positive = others[0], costs[positive]
    negative = 1 if positive == 0 else 0
    if (others != on_negative).any() or np.ptp(np.delete(on_positive[:-1], positive)):
        return None

    def crossing(lower: int, higher: int, otherwise: float) -> float:
        """Where the action that suits positive rows becomes as cheap as the other."""
        loss = on_negative[higher] - on_negative[lower]
        gain = on_positive[lower] - on_positive[higher]
        return float(np.clip(loss / (loss + gain), 0, 1)) if loss + gain > 0 else otherwise

    middle = crossing(negative, positive, 0.5)
    at_middle = (1 - middle) * on_negative + middle * on_positive
    if at_middle[UNCLASSIFIED] >= at_middle[positive]:
        return middle, middle
    return crossing(negative, UNCLASSIFIED, 0), crossing(UNCLASSIFIED, positive, 1)
