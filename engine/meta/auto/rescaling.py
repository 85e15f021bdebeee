"""Numbers as the members that measure distances or fit weights want them."""

from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.learners.encoding import Scale

FARTHEST = 6  # standard deviations
MOST_KNOTS = 200  # of the curve from a number to its normal score
_GAP = Attribute("is missing", Kind.NOMINAL, ("no", "yes"))


@stored("auto-rescaling")
@dataclass(frozen=True, eq=False)
class Rescaling:
    """Z-scores that stop at `FARTHEST`, or the normal scores of ranks; and a flag for each gap.

    It never reads the class. Labels and word features stay as they are.
    """

    scale: Scale
    knots: tuple[Floats, ...]  # z-scores above their normal scores, for each number; or none
    gappy: Ints  # the inputs that training rows lack

    @classmethod
    def of(cls, rows: Sample, scale: Scale, to_ranks: bool) -> "Rescaling":
        """Learn from the training rows of a dense table."""
        knots = tuple(map(_knots, scale.z_scores(rows).T)) if to_ranks else ()
        return cls(scale, knots, np.flatnonzero(np.isnan(rows.values).any(axis=0)))

    def apply(self, sample: Sample) -> Table:
        """A table of these rows, in their order."""
        scores = self.scale.z_scores(sample)
        for place, knots in enumerate(self.knots):
            scores[:, place] = np.interp(scores[:, place], *knots)
        scores = scores.clip(-FARTHEST, FARTHEST)
        is_number = np.array([not sample.attributes[at].word_of for at in self.scale.inputs], bool)
        values = sample.values.copy()
        values[:, self.scale.inputs[is_number]] = scores[:, is_number]
        gaps = np.isnan(values[:, self.gappy])
        table = sample.table
        cells = np.column_stack([values, gaps, sample.column(table.class_index)])
        flags = [
            replace(_GAP, name=f"{sample.attributes[at].name} is missing") for at in self.gappy
        ]
        attributes = (*sample.attributes, *flags, table.class_attribute)
        cells = np.asfortranarray(cells)
        return Table(table.name, attributes, cells, sample.weights, len(attributes) - 1)


def _knots(scores: Floats) -> Floats:
    from scipy.special import ndtri

    known = scores[~np.isnan(scores)]
    distinct, counts = np.unique(known, return_counts=True)
    middle_ranks = (np.cumsum(counts) - counts / 2) / len(known)
    kept = np.unique(np.linspace(0, len(distinct) - 1, MOST_KNOTS).round().astype(int))
    return np.array([distinct[kept], ndtri(middle_ranks[kept])])
