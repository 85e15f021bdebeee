"""A table's inputs, sorted and cut into buckets once for all its folds."""

import math

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.rules.ripper.kernels.growing import Buckets


def buckets_of(table: Table, context: Context) -> Buckets:
    """Shared by tables with the same cells and inputs, as in boosting."""
    version = [(column, table.attributes[column].kind) for column in table.inputs]
    return context.shared(table.values, "buckets", tuple(version), lambda: _bucketed(table))


def _bucketed(table: Table) -> Buckets:
    sample = Sample.of(table)
    values = np.array(sample.values.T, order="C")
    cells, order = np.empty(values.shape, np.uint32), np.empty(values.shape, np.uint32)
    firsts, starts, only_values = [0], [np.empty(0, np.int64)], [np.empty(0)]
    for position, attribute in enumerate(sample.attributes):
        column = values[position]
        if attribute.is_nominal:
            own_starts = np.zeros(len(attribute.labels) + 1, np.int64)
            own_values = np.zeros(len(own_starts))
            cells[position] = np.fmin(column, len(attribute.labels))
        else:
            rows = np.argsort(column)
            own_starts, own_values = _cut(column[rows])
            sizes = np.diff(own_starts, append=len(rows))
            order[position] = rows
            cells[position, rows] = np.repeat(np.arange(len(sizes)), sizes)
        cells[position] += firsts[-1]
        firsts.append(firsts[-1] + len(own_starts))
        starts.append(own_starts)
        only_values.append(own_values)
    return Buckets(
        values=values,
        is_nominal=sample.is_nominal,
        firsts=np.array(firsts, np.int64),
        cells=np.ascontiguousarray(2 * cells.T),
        order=order,
        starts=np.concatenate(starts),
        only_values=np.concatenate(only_values),
    )


def _cut(ordered: Floats) -> tuple[Ints, Floats]:
    """Where each bucket of a sorted column begins, and its value if it has only one."""
    known = ordered[: np.searchsorted(ordered, np.nan)]
    if not len(known):
        return np.zeros(1, np.int64), np.zeros(1)
    size = 2 * math.isqrt(len(ordered))  # which balances tallying buckets against opening them
    # Equal values stay together, and a value that fills a bucket has one to itself.
    marks = known[::size]
    edges = np.searchsorted(known, marks), np.searchsorted(known, marks, side="right")
    is_large = edges[1] - edges[0] >= size
    starts = np.unique(np.concatenate([edges[0], edges[1][is_large], [len(known)]]))
    lowest, highest = known[starts[:-1]], known[starts[1:] - 1]
    return starts, np.append(np.where(lowest == highest, lowest, np.nan), np.nan)
