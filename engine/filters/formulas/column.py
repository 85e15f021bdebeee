"""The filter that adds a column by a formula."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, label_codes
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import side_by_side
from fitbench.engine.data.files.matching import positions, relabelled
from fitbench.engine.data.files.notes import quoted
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.filters.base import ColumnFilter, FittedFilter
from fitbench.engine.filters.formulas.evaluation import Evaluation
from fitbench.engine.filters.formulas.parsing import TRUTH_LABELS, parse
from fitbench.engine.filters.formulas.terms import Term


@stored("formula-column")
@dataclass(frozen=True)
class FormulaColumn(FittedFilter):
    """Adds `attribute` as the last column, with the values of a parsed formula."""

    attribute: Attribute
    formula: Term

    def values(self, table: Table) -> Floats:
        """The new column."""
        found = Evaluation(self.formula, table)
        if self.formula.gives != "label":
            return found.values
        own = replace(self.attribute, labels=found.labels)
        return relabelled(found.values, own, self.attribute)[0]

    def apply(self, table: Table) -> Table:
        values = side_by_side(table.values, self.values(table)[:, None])
        return replace(table, attributes=(*table.attributes, self.attribute), values=values)


class Formula(ColumnFilter):
    """Adds a column that is worked out from each row's other cells."""

    title = "Add a formula column"
    help = "Work out a new column from others, such as BMI, or the age at a visit."
    kind: Literal["formula"] = "formula"
    name: str = setting("", "Name", "What the new column is called.")
    formula: str = setting("", "Formula", "Such as weight / height^2.")

    @property
    def summary(self) -> str:
        return f"{self.name} = {self.formula.strip().removeprefix('=').strip()}"

    def fit(self, table: Table) -> FormulaColumn:
        formula = parse(self.formula, table.attributes)
        if not self.name.strip():
            raise InputError("Give the new column a name.")
        if positions([self.name], [each.name for each in table.attributes]) != [None]:
            raise InputError(f"There is already a column {quoted(self.name)}. Choose another name.")
        return FormulaColumn(self._attribute(formula, table), formula)

    def involves(self, table: Table) -> set[str]:
        return {self.name}

    def _attribute(self, formula: Term, table: Table) -> Attribute:
        if formula.gives == "condition":
            return Attribute(self.name, Kind.NOMINAL, TRUTH_LABELS)
        if formula.gives != "label":
            return Attribute(self.name, Kind.DATE if formula.gives == "date" else Kind.NUMERIC)
        found = Evaluation(formula, table)
        codes = np.unique(label_codes(found.values))
        labels = tuple(found.labels[code] for code in codes[codes >= 0])
        return Attribute(self.name, Kind.NOMINAL, labels)
