"""Working out a parsed formula for all the rows of a table at once."""

from functools import reduce

import numpy as np

from fitbench.engine.core.arrays import Floats, label_codes
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.filters.base import plain_value
from fitbench.engine.filters.formulas.operations import OPERATIONS
from fitbench.engine.filters.formulas.terms import Term

_BLOCK_ROWS = 65_536  # so that even a deep formula holds little memory


class Evaluation:
    """A formula's `values`. A label is its place in `labels`, and anything undefined is NaN."""

    def __init__(self, formula: Term, table: Table) -> None:
        self._table = table
        self._codes: dict[str, int] = {}
        self._lookups: dict[Term, Floats] = {}
        self.values = np.empty(len(table))
        with np.errstate(all="ignore"):
            for start in range(0, len(table), _BLOCK_ROWS):
                rows = slice(start, start + _BLOCK_ROWS)
                self.values[rows] = self._term(formula, rows) + 0.0  # never −0
        self.labels = tuple(self._codes)

    def _term(self, term: Term, rows: slice) -> Floats:
        if term.operation == "column":
            return self._column(term, rows)
        if term.operation == "unknown":
            return np.array([np.nan])
        if term.operation == "constant":
            return np.array(
                [self._code(term.text) if term.gives == "label" else term.number], float
            )
        operation = OPERATIONS[term.operation]
        arguments = (self._term(each, rows) for each in term.arguments)
        if operation.repeats:
            values = reduce(operation.compute, arguments)
        else:
            values = operation.compute(*arguments)
        return np.where(np.isfinite(values), values, np.nan)

    def _column(self, term: Term, rows: slice) -> Floats:
        index = self._table.index_of(term.text)
        attribute, values = self._table.attributes[index], self._table.values[rows, index]
        if not attribute.labels:
            # In a new file, a column that nothing needs may be of another type.
            return values * np.nan if term.gives == "label" else values
        if term not in self._lookups:
            meanings = [self._meaning(label, term) for label in attribute.labels]
            self._lookups[term] = np.array([*meanings, None], float)
        return self._lookups[term][label_codes(values)]

    def _meaning(self, label: str, term: Term) -> float | None:
        if term.gives == "label":
            return self._code(label)
        return plain_value(label, Kind.DATE if term.gives == "date" else Kind.NUMERIC)

    def _code(self, label: str) -> int:
        return self._codes.setdefault(label, len(self._codes))
