"""A model's answers over the whole plane, for data with two numeric attributes."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Context, Learner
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
        if len(sample.attributes) != 2 or len(Scale.of(sample).inputs) != 2:
            return None
        low, high = np.nanmin(sample.values, axis=0), np.nanmax(sample.values, axis=0)
        low, high = low - MARGIN * (high - low), high + MARGIN * (high - low)
        middles, table = np.linspace(low, high, 2 * CELLS + 1)[1::2], sample.table
        values = np.full((CELLS**2, len(table.attributes)), np.nan, order="F")
        values[:, table.inputs] = np.stack(np.meshgrid(*middles.T, indexing="ij"), -1).reshape(
            -1, 2
        )
        cells = Sample.of(replace(table, values=values, weights=np.ones(len(values))))
        return cls(
            np.column_stack([low, high]), model.predict(cells).decisions.reshape(CELLS, CELLS)
        )


def scratch_copy(table: Table, columns: tuple[int, int], rows: Ints, added: Floats) -> Table:
    """Two attributes and the class of some rows, and then the added rows."""
    kept = [*columns, table.class_index]
    values = np.asfortranarray(np.vstack([table.values[:, kept][rows], added]))
    weights = np.append(table.weights[rows], np.full(len(added), table.weights.mean()))
    attributes = tuple(replace(table.attributes[index], in_use=True) for index in kept)
    return Table(table.name, attributes, values, weights, 2)


def regions_and_errors(scratch: Table, learner: Learner, seed: int) -> tuple[Regions | None, Ints]:
    sample = Sample.of(scratch).labelled()
    model = learner.fit(sample, Context.plain(sample, seed))
    return Regions.of(model, sample), sample.rows[model.predict(sample).decisions != sample.classes]
