"""Columns that are filled in only once the outcome is known, such as a cause of death."""

from collections.abc import Iterable

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.table import NO_CLASS, Table

_FILLED = 0.1  # of a class's rows, at least
_FILLED_AMONG_BLANKS = 0.8  # in a table of mostly blank columns, where blank just means “no”
_MANY_BLANK_COLUMNS = 10
_STRAYS = 0.05  # the other classes are filled in at most this often, relative to it
_FEWEST_VALUES = 10
_FEW_CLASSES = 4  # among more, a few small ones often lack a measurement
_EVIDENCE = 25.0  # the chi-squared of five standard errors


def filled_afterwards(table: Table, columns: Iterable[int]) -> list[int]:
    """Those of these columns whose mere presence gives the class away."""
    if not table.class_attribute.is_nominal:
        return []
    count = len(table.class_attribute.labels)
    is_counted = (table.classes != NO_CLASS) & (table.weights > 0)
    sizes = np.bincount(table.classes[is_counted], minlength=count).astype(float)
    filled = {}
    for index in columns:
        is_empty = np.isnan(table.values[:, index])
        if is_empty.any():
            empty = np.bincount(table.classes[is_empty & is_counted], minlength=count)
            filled[index] = (sizes - empty)[sizes > 0]
    sizes = sizes[sizes > 0]
    found = [index for index, each in filled.items() if _is_one_sided(each, sizes, _FILLED)]
    blank = [at for at, each in filled.items() if 2 * each.sum() < sizes.sum() and at not in found]
    if len(blank) < _MANY_BLANK_COLUMNS or len(sizes) == 2:
        return found
    return [index for index in found if _is_one_sided(filled[index], sizes, _FILLED_AMONG_BLANKS)]


def _is_one_sided(filled: Floats, sizes: Floats, least: float) -> bool:
    """Whether some classes often have a value, and the others next to never."""
    rates = filled / sizes
    has_values = rates >= max(least, rates.max(initial=0) / 4)
    if has_values.all() or not has_values.any() or filled.sum() < _FEWEST_VALUES:
        return False
    inside, outside = sizes[has_values].sum(), sizes[~has_values].sum()
    rate, stray_rate = filled[has_values].sum() / inside, filled[~has_values].sum() / outside
    if len(sizes) > _FEW_CLASSES and has_values.sum() > 1 and outside < inside:
        return False
    overall = filled.sum() / sizes.sum()
    chi_squared = (rate - stray_rate) ** 2 / (overall * (1 - overall) * (1 / inside + 1 / outside))
    return bool(stray_rate <= _STRAYS * rate and chi_squared >= _EVIDENCE)
