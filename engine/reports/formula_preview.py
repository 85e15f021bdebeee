"""What a formula would give, before its column is added."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.files.notes import quoted
from fitbench.engine.data.table import Attribute, Table
from fitbench.engine.filters.edits import cell_text
from fitbench.engine.filters.formulas.column import Formula
from fitbench.engine.reports.attributes import figure_text

_ROWS, _COLUMNS, _LABELS = 50, 8, 4


@dataclass(frozen=True)
class FormulaPreview:
    """The first rows' results beside the cells that they come from, and a word on all the rows."""

    grid: Grid
    outcome: str

    @classmethod
    def of(cls, formula: Formula, table: Table) -> "FormulaPreview":
        """The formula need not have a name yet."""
        fitted = formula.changed(name=formula.name or "(new column)").fit(table)
        attribute, values = fitted.attribute, fitted.values(table)
        sources = sorted(map(table.index_of, fitted.formula.columns))[:_COLUMNS]
        header = [attribute.name, *(table.attributes[index].name for index in sources)]
        rows = [
            [figure_text(attribute, value), *(cell_text(table, row, at) for at in sources)]
            for row, value in enumerate(values[:_ROWS].tolist())
        ]
        outcome = _outcome(attribute, values)
        target = table.class_attribute.name
        if target in fitted.formula.columns:
            outcome += f" It reads the class, {quoted(target)}, so it can be a class but no input."
        return cls(Grid("Preview", header, rows), outcome)


def _outcome(attribute: Attribute, values: Floats) -> str:
    known = values[~np.isnan(values)]
    if not len(known):
        return "It is missing in every row."
    if attribute.labels:
        counts = np.bincount(known.astype(np.intp), minlength=len(attribute.labels))
        pairs = zip(attribute.labels[:_LABELS], counts, strict=False)
        spread = ", ".join(f"{quoted(label)} in {counted(count, 'row')}" for label, count in pairs)
        spread = f"It is {spread}" + (", …" if len(counts) > _LABELS else "")
    else:
        low, high = figure_text(attribute, known.min()), figure_text(attribute, known.max())
        spread = f"It runs from {low} to {high}"
    missing = len(values) - len(known)
    return f"{spread}, and is missing in {counted(missing, 'row')}." if missing else f"{spread}."
