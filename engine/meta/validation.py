"""Scoring candidate learners on rows set aside from the training rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split, inner_splits
from fitbench.engine.learners.base import Context, Learner

INNER_FOLDS = 5
HOLDOUT_PARTS = 3  # one of them validates
_PLACES = 9  # so that the order of a sum never breaks a tie


class Loss(NamedTuple):
    """Ordered by cost. Decisions often tie, as when a class is rare; then probabilities decide."""

    cost: float  # of 100 rows: the error in percent, unless costs are set
    squared_error: float


def validation_splits(sample: Sample, is_holdout: bool, seed: int) -> list[Split]:
    """Inner folds, or one held-out third. Too few rows give none."""
    if is_holdout:
        return inner_splits(sample, HOLDOUT_PARTS, seed)[:1]
    return inner_splits(sample, INNER_FOLDS, seed)


def losses(learners: Sequence[Learner], splits: Sequence[Split], context: Context) -> list[Loss]:
    """Each learner's loss on the held-out rows of all the splits."""
    sums, weight = np.zeros((len(learners), 2)), 0.0
    for split in splits:
        # A new Sample, for all the learners: a tree is grown once, and freed after this split.
        training, scored = Sample(split.training.table, split.training.rows), split.held_out
        truth = scored.classes[:, None] == np.arange(len(scored.labels))
        weight += scored.weights.sum()
        for line, learner in zip(sums, learners, strict=True):
            answer = learner.fit(training, context.inner()).predict(scored)
            line[0] += 100 * scored.weights @ context.costs[scored.classes, answer.decisions]
            line[1] += scored.weights @ ((answer.shares - truth) ** 2).sum(axis=1)
    return [Loss(*line) for line in (sums / weight).round(_PLACES).tolist()]
