"""Gathering what the scanning kernels need."""

import numpy as np

from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.rules.scanning.tallies import Scan
from fitbench.engine.learners.tree.sorting import coded


def scan_of(sample: Sample, context: Context) -> Scan:
    """The rows as weights on their table, whose columns are sorted once for all fits."""
    table, labelled, classes = sample.table, sample.labelled(), len(sample.labels)
    codes = coded(table, context)
    weights = np.bincount(labelled.rows, labelled.weights, len(table))
    rows = np.flatnonzero(weights)
    lines = max(int(np.diff(codes.sorted.distinct_starts).max()), int(codes.labels.max())) + 1
    return Scan(
        table=codes.sorted,
        labels=codes.labels,
        places=codes.places,
        cells=codes.cells,
        cell_starts=codes.cell_starts,
        classes=codes.classes,
        weights=weights,
        inputs=np.array(table.inputs, np.int64),
        rows=rows,
        class_weights=sample.class_weights,
        class_rows=np.bincount(codes.classes[rows], minlength=classes),
        counts=np.empty((lines, classes)),
        values=np.empty(lines),
        missing=np.empty(classes),
        unlisted=np.empty(classes, np.int64),
    )
