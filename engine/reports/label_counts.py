"""How many rows have each label of an attribute."""

import numpy as np

from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import percent, trimmed
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.table import Table

MOST_LABELS, MOST_CLASSES = 1_000, 30


def label_counts(table: Table, index: int) -> Grid:
    """Each label's weighted count and percentage, and its count in each class.

    Of very many labels, only the commonest are listed.
    """
    attribute, column = table.attributes[index], table.values[:, index]
    known = ~np.isnan(column)
    codes, weights = column[known].astype(np.intp), table.weights[known]
    totals = np.bincount(codes, weights, len(attribute.labels))
    shown = np.sort(np.argsort(-totals, stable=True)[:MOST_LABELS])
    classes = table.class_attribute.labels
    if index == table.class_index or len(classes) > MOST_CLASSES or class_problem(table):
        classes = ()
    by_class = [
        np.bincount(codes, weights * (table.classes[known] == label), len(totals))
        for label in range(len(classes))
    ]
    whole = totals.sum() or np.nan
    rows = [
        [
            attribute.labels[code],
            trimmed(totals[code], 2),
            percent(totals[code] / whole),
            *(trimmed(counts[code], 2) for counts in by_class),
        ]
        for code in shown
    ]
    return Grid(f"{attribute.name} labels", ["Label", "Rows", "%", *classes], rows)
