"""Small tables for tests."""

import numpy as np

from fitbench.engine.data.table import Attribute, Kind, Table


def table_of(weights=None, **columns):
    """Columns of strings are nominal and the rest numeric. None is missing; the class is last."""
    attributes, cells = [], []
    for name, column in columns.items():
        labels = tuple(dict.fromkeys(str(cell) for cell in column if isinstance(cell, str)))
        attributes.append(Attribute(name, Kind.NOMINAL if labels else Kind.NUMERIC, labels))
        cells.append([labels.index(cell) if isinstance(cell, str) else cell for cell in column])
    values = np.array(cells, dtype=float).T
    weights = np.ones(len(values)) if weights is None else np.array(weights, dtype=float)
    return Table("test", tuple(attributes), values, weights, len(attributes) - 1)
