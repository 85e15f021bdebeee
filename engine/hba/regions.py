"""The base learner's answers over the whole plane, for data with two numeric attributes."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.arrays import Floats, Ints
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Model
from fitbench.engine.learners.encoding import Scale

CELLS = 160  # along each side
MARGIN = 0.1


@dataclass(frozen=True)
class BaseRegions:
    bounds: Floats  # attributes × lowest and highest
    answers: Ints  # first attribute × second


def base_regions(base: Model, sample: Sample) -> BaseRegions | None:
    if len(sample.attributes) != 2 or len(Scale.of(sample).inputs) != 2:
        return None
    known = np.where(np.isfinite(sample.values), sample.values, np.nan)
    low, high = np.nanmin(known, axis=0), np.nanmax(known, axis=0)
    low, high = low - MARGIN * (high - low), high + MARGIN * (high - low)
    middles = np.linspace(low, high, 2 * CELLS + 1)[1::2]
    table = sample.table
    values = np.full((CELLS**2, len(table.attributes)), np.nan, order="F")
    values[:, table.inputs] = np.stack(np.meshgrid(*middles.T, indexing="ij"), -1).reshape(-1, 2)
    cells = Sample.of(replace(table, values=values, weights=np.ones(len(values))))
    answers = base.predict(cells).decisions.reshape(CELLS, CELLS)
    return BaseRegions(np.column_stack([low, high]), answers)
