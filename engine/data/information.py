"""What an attribute tells of the class, and Fayyad and Irani's cuts of a numeric one."""

import math

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.data.sample import Sample


def xlogx(x: Floats) -> Floats:
    """x·log₂ x, which is 0 at 0."""
    return x * np.log2(np.maximum(x, 1e-300))


def entropy(counts: Floats) -> float:
    """In bits, of the frequencies that these counts give."""
    total = counts.sum()
    return float(xlogx(total) - xlogx(counts).sum()) / total if total else 0.0


def entropy_cuts(sample: Sample, column: int, count_distinct: bool = False) -> Floats:
    """Cut where entropy falls most, until a cut costs more bits than it saves.

    A cut costs the bits to choose among the rows; or, as in Weka's rankings, the distinct values.
    """
    known = sample.labelled()
    values = known.column(column)
    order = np.flatnonzero(~np.isnan(values))
    order = order[np.argsort(values[order])]
    values, classes, weights = values[order], known.classes[order], known.weights[order]
    by_class = np.argsort(classes.astype(np.int16), stable=True)
    running = np.empty(len(order))  # the weight up to each row, counting class by class
    running[by_class] = np.cumsum(weights[by_class])
    cuts, waiting = [], [(0, len(order))]
    while waiting:
        start, end = waiting.pop()
        part = slice(start, end)
        places = np.flatnonzero(values[part][1:] > values[part][:-1])
        if not len(places) or (classes[part] == classes[start]).all():
            continue
        below = _best_cut(classes[part], weights[part], running[part], places) + start + 1
        under, over = (
            np.bincount(classes[side], weights[side], len(sample.labels)).astype(float)
            for side in (slice(start, below), slice(below, end))
        )
        if _pays(under, over, choices=len(places) if count_distinct else end - start - 1):
            cuts.append(values[below - 1] / 2 + values[below] / 2)
            waiting += [(start, below), (below, end)]
    return np.sort(cuts)


def _best_cut(classes: Ints, weights: Floats, running: Floats, places: Ints) -> int:
    """The last row below the cut. Each row changes one class's term on each side."""
    totals = np.bincount(classes, weights)
    earlier = np.full(len(totals), np.inf)
    np.minimum.at(earlier, classes, running - weights)
    below = running - earlier[classes]
    above = totals[classes] - below
    terms = xlogx(below) - xlogx(below - weights) + xlogx(above) - xlogx(above + weights)
    weight = np.cumsum(weights)[places]
    impurity = xlogx(weight) + xlogx(totals.sum() - weight) - np.cumsum(terms)[places]
    return int(places[np.argmax(impurity <= impurity.min() + 1e-9)])


def _pays(below: Floats, above: Floats, choices: int) -> bool:
    """Whether the cut saves more bits than it takes to state it and the classes on each side."""
    parts = np.array([below + above, below, above])
    totals, classes = parts.sum(axis=1), (parts > 0).sum(axis=1)
    bits = xlogx(totals) - xlogx(parts).sum(axis=1)
    spreads = classes * bits / totals
    gain = bits[0] - (bits[1] + bits[2])
    delta = math.log2(3 ** int(classes[0]) - 2) - (spreads[0] - (spreads[1] + spreads[2]))
    return bool(gain > max(math.log2(choices) + delta, 0))


def gain_and_ratio(sample: Sample, column: int) -> tuple[float, float]:
    """As Weka ranks attributes: unknown values are shared out in proportion to the known ones."""
    rows, classes = sample.labelled(), len(sample.labels)
    values = rows.column(column)
    known = ~np.isnan(values)
    bins = values[known]
    if not sample.table.attributes[column].is_nominal:
        bins = np.searchsorted(entropy_cuts(rows, column, count_distinct=True), bins).astype(float)
    if not len(bins):
        return 0.0, 0.0
    used, codes = np.unique(bins, return_inverse=True)
    cells = codes * classes + rows.classes[known]
    weights = np.bincount(cells, rows.weights[known], len(used) * classes)
    counts = weights.astype(float).reshape(-1, classes)
    unknown = np.bincount(rows.classes[~known], rows.weights[~known], classes)
    counts += np.outer(counts.sum(axis=1) / counts.sum(), unknown)
    split = entropy(counts.sum(axis=1))
    gain = max(entropy(counts.sum(axis=0)) + split - entropy(counts), 0.0)
    return (gain, gain / split) if split > 1e-9 else (0.0, 0.0)
