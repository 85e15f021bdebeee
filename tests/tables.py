"""Small tables for tests."""

from dataclasses import replace

import numpy as np

from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.learners.base import Context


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


def fit(learner, sample, seed=1):
    """The learner's model, as the user would see it."""
    return learner.fit(sample, replace(Context.plain(sample, seed), is_shown=True))
