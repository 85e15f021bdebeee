"""A rule's conditions, as plain data."""

import operator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.stored import stored

Relation = Literal["=", "!=", "<", "<=", ">", ">=", "is missing", "is known"]
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@stored("rule-condition")
@dataclass(frozen=True)
class Condition:
    """A test of one cell. A row meets it to a degree: 1, 0 or, with no value, `if_missing`."""

    column: int  # the table's
    relation: Relation
    value: float = 0.0  # a threshold, or a label's number
    if_missing: float = 0.0  # C4.5 and PART let a part of such a row through

    def degrees(self, cells: Floats) -> Floats:
        """How far each of these cells of its column meets it."""
        if self.relation == "is missing":
            return np.isnan(cells).astype(float)
        if self.relation == "is known":
            return 1.0 - np.isnan(cells)
        is_met = COMPARISONS[self.relation](cells, self.value)
        return np.where(np.isnan(cells), self.if_missing, is_met)


@stored("rule-clause")
@dataclass(frozen=True)
class Clause:
    """A condition that a row meets if it meets any of these."""

    literals: tuple[Condition, ...]


Rule = tuple[Condition | Clause, ...]
"""Conditions that must all hold. With none, every row is covered."""
