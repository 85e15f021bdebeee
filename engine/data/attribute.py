"""What one column of a table is."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from fitbench.engine.core.stored import stored


class Kind(StrEnum):
    """An attribute's type. A nominal one has labels; text is learned from only as words."""

    NUMERIC = "numeric"
    NOMINAL = "nominal"
    DATE = "date"
    TEXT = "text"


@stored("attribute")
@dataclass(frozen=True)
class Attribute:
    """What one column is called, and what it holds."""

    name: str
    kind: Kind = Kind.NUMERIC
    labels: tuple[str, ...] = ()  # of a nominal attribute; the distinct strings of a text one
    in_use: bool = True  # False keeps it for display only
    word_of: str = ""  # the text column, for a word feature; learners leave its scale alone

    @property
    def is_nominal(self) -> bool:
        """Whether its values are labels."""
        return self.kind is Kind.NOMINAL

    def text(self, value: float) -> str:
        """One cell as users read it."""
        if np.isnan(value):
            return "?"
        if self.kind is Kind.NUMERIC:
            return repr(float(value)).removesuffix(".0")
        if self.kind is Kind.DATE:
            moment = str(np.datetime64(round(value), "ms")).replace("T", " ")
            return moment.removesuffix(".000").removesuffix(" 00:00:00")
        return self.labels[int(value)]
