"""A parsed formula: a small tree that is plain data."""

from dataclasses import dataclass
from typing import Literal

from fitbench.engine.core.stored import stored

ValueType = Literal["number", "date", "condition", "label", "any"]
"""A date is milliseconds since 1970, and a condition is 1 or 0. Only `MISSING` is of any type."""


@stored("formula-term")
@dataclass(frozen=True)
class Term:
    """One node of a formula. `operation` is a key of `OPERATIONS`, or one of these leaves:

    - "constant": `number` or, if it gives a label, `text`;
    - "column": the attribute named `text`. If that has labels and the term gives a number, each
      label is read as one;
    - "unknown": a missing value.
    """

    operation: str
    gives: ValueType
    arguments: "tuple[Term, ...]" = ()
    number: float = 0.0
    text: str = ""

    @property
    def columns(self) -> set[str]:
        """The names of the attributes that it reads."""
        if self.operation == "column":
            return {self.text}
        return {name for each in self.arguments for name in each.columns}


MISSING = Term("unknown", "any")
