"""A forest that tests values and not ranks, and so needs no list of the training rows' values."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.forest import ForestModel, RankedColumns


@stored("forest-values")
@dataclass(frozen=True)
class UnrankedColumns(RankedColumns):
    """The same columns with their numbers as z-scores, in double precision."""

    def of(self, sample: Sample) -> Floats:
        return np.ascontiguousarray(np.hstack([self.encoder.dense(sample), self._numbered(sample)]))


def unranked(forest: ForestModel) -> ForestModel:
    """The forest that gives the same answers from thresholds that are z-scores."""
    if not forest.columns.distinct:
        return forest
    # Single precision rounds whatever lies below this down to the threshold.
    above = np.nextafter(forest.thresholds, np.float32(np.inf))
    thresholds = forest.thresholds.astype(float) / 2 + above.astype(float) / 2
    is_inner = forest.children[:, 0] != np.arange(len(thresholds))
    for column, values in enumerate(forest.columns.distinct):
        nodes = np.flatnonzero(is_inner & (forest.tests == column))
        ranks = thresholds[nodes]
        next_values = values[ranks.astype(np.intp) + 1]
        between = np.interp(ranks, np.arange(len(values)), values)
        thresholds[nodes] = np.minimum(between, np.nextafter(next_values, -np.inf))
    columns = UnrankedColumns(forest.columns.encoder, ())
    return replace(forest, columns=columns, thresholds=thresholds)
