"""Scoring candidates on rows set aside from the training rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import positions_by_fold, stratified_folds
from fitbench.engine.learners.base import Fit

INNER_FOLDS = 5
HOLDOUT_PARTS = 3  # one of them validates
_PLACES = 9  # so that the order of a sum never breaks a tie


class Loss(NamedTuple):
    """Ordered by cost. Decisions often tie, as when a class is rare, and then the shares decide."""

    cost: float  # of 100 rows: the error in percent, unless costs are set
    squared_error: float


def cost_of(decisions: Ints, sample: Sample, costs: Floats) -> float:
    """Of 100 of these labelled rows. `costs` ends in a column for UNCLASSIFIED, which is -1."""
    return 100 * float(np.average(costs[sample.classes, decisions], weights=sample.weights))


def usable(sample: Sample, folds: Sequence[Ints]) -> list[tuple[Ints, Ints]]:
    """The rows to train and to score on, for each fold that has labelled rows on both sides."""
    total = len(sample.labelled())
    scored = ((fold, sample.take(fold).labelled().rows) for fold in folds)
    return [(np.delete(sample.rows, fold), rows) for fold, rows in scored if 0 < len(rows) < total]


@dataclass(frozen=True)
class Validation:
    """Inner splits, which keep groups whole. Too few rows give none, and it is then false."""

    splits: list[tuple[Ints, Ints]]
    costs: Floats

    @classmethod
    def of(cls, sample: Sample, holdout: bool, costs: Floats, seed: int) -> "Validation":
        folds = stratified_folds(sample, HOLDOUT_PARTS if holdout else INNER_FOLDS, seed)
        splits = usable(sample, positions_by_fold(folds))
        return cls(splits[:1] if holdout else splits, costs)

    def __bool__(self) -> bool:
        return bool(self.splits)

    def losses(self, fits: Sequence[Fit], sample: Sample) -> list[Loss]:
        """`sample` has the rows that were split, with any attributes in use."""
        sums, weight = np.zeros((len(fits), 2)), 0.0
        for training_rows, scored_rows in self.splits:
            # One Sample for all the fits, so that a tree is grown once.
            training = Sample(sample.table, training_rows)
            scored = Sample(sample.table, scored_rows)
            truth = scored.classes[:, None] == np.arange(len(sample.labels))
            weight += scored.weights.sum()
            for line, fit in zip(sums, fits, strict=True):
                answer = fit(training).predict(scored)
                line[0] += 100 * scored.weights @ self.costs[scored.classes, answer.decisions]
                line[1] += scored.weights @ ((answer.shares - truth) ** 2).sum(axis=1)
        return [Loss(*line) for line in (sums / weight).round(_PLACES).tolist()]
