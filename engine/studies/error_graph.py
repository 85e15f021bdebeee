"""Training and held-out scores at a series of points, for fitting graphs and learning curves."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.chart import Series
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.core.stored import stored
from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split, units
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.metrics.baseline import best_constant
from fitbench.engine.metrics.measures import ACCURACY, MEASURES_BY_ID, TOTAL_COST, MeasureId
from fitbench.engine.metrics.predictions import Prediction, Predictions
from fitbench.engine.metrics.scores import Scores, ratio
from fitbench.engine.result import Result

MOST_FOLDS = 20
USUAL_FOLDS = 10

Rows = tuple[Ints, Ints]
"""A fold's training rows, and its labelled held-out rows."""


def study_folds(result: Result) -> CrossValidation:
    """The run's own folds, once; or ten new ones, if its way of testing shows no spread."""
    test = result.recipe.test
    if isinstance(test, CrossValidation) and test.folds <= MOST_FOLDS:
        return CrossValidation(folds=test.folds)
    available = int(units(Sample.of(result.table)).max()) + 1
    return CrossValidation(folds=max(min(USUAL_FOLDS, available), 2))


def rows_by_fold(table: Table, method: CrossValidation, seed: int, learner: Learner) -> list[Rows]:
    """The folds that have labelled rows on both sides, in the order that a run trains on them."""
    sample = Sample.of(table)
    folds = next(iter(method.held_out(sample, seed)))
    splits = (Split.holding_out(sample, np.isin(sample.rows, fold)) for fold in folds)
    orders = None if learner.tags.any_order else method.training_orders(sample, seed)
    rows = [
        (orders[fold] if orders else split.training.rows, split.held_out.rows)
        for fold, split in enumerate(splits)
        if split.is_usable
    ]
    if not rows:
        raise InputError(f"{table.name} has too few rows with a class to hold any out. Add rows.")
    return rows


def graph_measure(result: Result) -> MeasureId | None:
    """The run's leading measure; None if that is the error or, with costs, the total cost."""
    usual = TOTAL_COST if result.recipe.costs else ACCURACY
    return None if result.measure is usual else result.measure.id


def both_scores(
    predict: Callable[[Sample], Prediction],
    training: Sample,
    held_out: Sample,
    context: Context,
    measure_id: MeasureId | None,
) -> list[float]:
    """On the training rows and on the held-out ones. With no measure, the cost of 100 rows."""
    sides = training.labelled(), held_out
    if measure_id is None:
        return [_cost_of(predict(side).decisions, side, context.costs) for side in sides]
    scores = (Scores(Predictions.of(predict, side, training)) for side in sides)
    return [MEASURES_BY_ID[measure_id].of(each, context.positive, context.costs) for each in scores]


def _base_rate(result: Result, training: Sample, held_out: Sample) -> float:
    """The held-out score of giving every row the answer that is best for the training rows."""
    answer = best_constant(training.class_weights, result.costs).action
    if result.measure is not TOTAL_COST:
        answer = int(training.class_weights.argmax())

    def predict(rows: Sample) -> Prediction:
        return Prediction(np.tile(training.prior, (len(rows), 1)), np.full(len(rows), answer))

    return both_scores(predict, training, held_out, result.context, graph_measure(result))[1]


def _mean(scores: Floats, weights: Floats) -> Floats:
    """Over the folds that have a score. One with no row of a rare class has no ROC area."""
    return np.asarray(ratio(weights @ np.nan_to_num(scores), weights @ ~np.isnan(scores)))


def _cost_of(decisions: Ints, sample: Sample, costs: Floats) -> float:
    return 100 * float(np.average(costs[sample.classes, decisions], weights=sample.weights))


def distinct_points(found: Floats) -> Ints:
    """The first of each set of points that stand at the same place in every fold."""
    return np.sort(np.unique(found[:, :, 0], axis=1, return_index=True)[1])


@stored("error-graph")
@dataclass(frozen=True, eq=False)
class ErrorGraph:
    """Scores by one measure, at each point. Tables are folds × points."""

    places: Floats  # of the points, along the horizontal axis
    training: Floats
    held_out: Floats
    weights: Floats  # of each fold's held-out rows
    base_rate: float  # of always giving the answer that is best for the training rows
    measure_id: MeasureId | None = None  # None for errors in percent or, with costs, total costs

    @classmethod
    def of(cls, result: Result, folds: list[Rows], found: Floats) -> "ErrorGraph":
        """`found` is folds × points × (place, training score, held-out score)."""
        places, training, held_out = found.transpose(2, 0, 1)
        if np.isnan(held_out).all():
            raise InputError(f"{result.measure.title} is undefined in every fold. Choose another.")
        samples = [[Sample(result.table, side) for side in rows] for rows in folds]
        weights = np.array([tested.weights.sum() for _, tested in samples])
        base_rate = _mean(np.array([_base_rate(result, *sides) for sides in samples]), weights)
        measure_id = graph_measure(result)
        return cls(places.mean(0), training, held_out, weights, float(base_rate), measure_id)

    def mean(self, scores: Floats) -> Floats:
        """Weighted, so that an error or a cost is the one that a run gives by pooling the folds."""
        return _mean(scores, self.weights)

    @staticmethod
    def spread(scores: Floats) -> Floats:
        """The standard deviation over the folds that have a score."""
        known = np.ma.masked_invalid(scores)
        return np.asarray(np.ma.filled(known.std(axis=0, ddof=1), 0.0))

    def score_name(self, result: Result) -> str:
        """What the scores are, as it would stand within a sentence."""
        return MEASURES_BY_ID[self.measure_id].title if self.measure_id else result.terms.loss

    def y_title(self, result: Result) -> str:
        """The same, for an axis."""
        name = self.score_name(result)
        return name[0].upper() + name[1:]

    @property
    def decimals(self) -> int:
        """How many a score is shown with."""
        return MEASURES_BY_ID[self.measure_id].places if self.measure_id else 1

    @property
    def lower_is_better(self) -> bool:
        """Whether the scores are losses."""
        return self.measure_id is None or MEASURES_BY_ID[self.measure_id].lower_is_better

    @property
    def is_spread_widely(self) -> bool:
        """Enough to want a log scale."""
        return bool(0 < 20 * self.places.min() <= self.places.max())

    @property
    def best(self) -> int:
        """The point of best held-out score; the first on a tie."""
        scores = self.mean(self.held_out).round(9)
        return int(np.nanargmin(scores if self.lower_is_better else -scores))

    def series(self) -> list[Series]:
        """The two lines, each with a band of one standard deviation."""
        sides = ("Training", self.training, "right"), ("Held-out", self.held_out, "wrong")
        return [
            Series(name, self.places, self.mean(scores), tone, "points", self.spread(scores))
            for name, scores, tone in sides
        ]

    def grid(self, title: str, x_title: str, loss: str) -> Grid:
        """The points as a table."""
        columns = self.mean(self.training), self.mean(self.held_out), self.spread(self.held_out)
        rows = [
            [f"{place:.6g}", *(fixed(figure, max(self.decimals, 2)) for figure in figures)]
            for place, *figures in zip(self.places, *columns, strict=True)
        ]
        return Grid(title, [x_title, f"Training {loss}", f"Held-out {loss}", "Std. dev."], rows)
