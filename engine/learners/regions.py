"""A model's answers over the whole plane, for data with two numeric attributes."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.encoding import Scale
from fitbench.engine.learners.model import Detail, Model

CELLS = 200  # along each side
MARGIN = 0.1


@stored("regions")
@dataclass(frozen=True)
class Regions(Detail):
    """The answer in each cell of a grid over two attributes."""

    bounds: Floats  # attributes × lowest and highest
    answers: Ints  # first attribute × second

    @classmethod
    def of(cls, model: Model, sample: Sample) -> "Regions | None":
        """Around the sample's rows; None unless they have just two numeric attributes."""
        bounds = plane_bounds(sample)
        if bounds is None:
            return None
        answers = model.predict(grid_cells(sample.table, bounds)).decisions
        return cls(bounds, answers.reshape(CELLS, CELLS))


def plane_bounds(sample: Sample) -> Floats | None:
    """A little wider than the rows, if they have just two attributes, both numeric and varying."""
    if len(sample.attributes) != 2 or len(Scale.of(sample).inputs) != 2:
        return None
    low, high = np.nanmin(sample.values, axis=0), np.nanmax(sample.values, axis=0)
    return np.column_stack([low - MARGIN * (high - low), high + MARGIN * (high - low)])


def grid_cells(table: Table, bounds: Floats) -> Sample:
    """The middle of each cell, as a row of a table like this one."""
    middles = np.linspace(bounds[:, 0], bounds[:, 1], 2 * CELLS + 1)[1::2]
    across, up = np.meshgrid(*middles.T, indexing="ij")
    values = np.full((CELLS**2, len(table.attributes)), np.nan, order="F")
    values[:, table.inputs] = np.column_stack([across.ravel(), up.ravel()])
    return Sample.of(replace(table, values=values, weights=np.ones(len(values))))
