"""Scoring candidate learners on rows set aside from the training rows."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split, inner_splits
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.metrics.measures import TOTAL_COST, Measure
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.metrics.scores import Scores

INNER_FOLDS = 5
HOLDOUT_PARTS = 3  # one of them validates
_PLACES = 9  # so that the order of a sum never breaks a tie


class Loss(NamedTuple):
    """Ordered by cost. Decisions often tie, as when a class is rare; then probabilities decide."""

    cost: float  # `Measure.loss`; by default the cost of 100 rows, or else the error in percent
    squared_error: float


def validation_splits(sample: Sample, is_holdout: bool, seed: int) -> list[Split]:
    """Inner folds, or one held-out third. Too few rows give none."""
    if is_holdout:
        return inner_splits(sample, HOLDOUT_PARTS, seed)[:1]
    return inner_splits(sample, INNER_FOLDS, seed)


def losses(
    learners: Sequence[Learner],
    splits: Sequence[Split],
    context: Context,
    measure: Measure = TOTAL_COST,
) -> list[Loss]:
    """Each learner's loss on the held-out rows of all the splits together."""
    parts: list[list[Predictions]] = [[] for _ in learners]
    for split in splits:
        # A new Sample, for all the learners: a tree is grown once, and freed after this split.
        training = Sample(split.training.table, split.training.rows)
        for own, learner in zip(parts, learners, strict=True):
            model = learner.fit(training, context.inner())
            own.append(Predictions.of(model.predict, split.held_out, training))
    return [_loss(Scores(Predictions.pooled(own)), context, measure) for own in parts]


def _loss(scores: Scores, context: Context, measure: Measure) -> Loss:
    cost = float(measure.loss(measure.of(scores, context.positive, context.costs)))
    if math.isnan(cost):  # such as the ROC area of a class that no held-out row has
        cost = math.inf
    return Loss(round(cost, _PLACES), round(float(scores.brier), _PLACES))
