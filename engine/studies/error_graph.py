"""Training and held-out error at a series of points, for fitting graphs and learning curves."""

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
from fitbench.engine.learners.base import Learner
from fitbench.engine.learners.model import Model
from fitbench.engine.metrics.baseline import best_constant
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


def both_costs(model: Model, training: Sample, held_out: Sample, costs: Floats) -> list[float]:
    """The cost of 100 training rows, and of 100 held-out ones."""
    sides = training.labelled(), held_out
    return [_cost_of(model.predict(side).decisions, side, costs) for side in sides]


def _cost_of(decisions: Ints, sample: Sample, costs: Floats) -> float:
    return 100 * float(np.average(costs[sample.classes, decisions], weights=sample.weights))


def distinct_points(found: Floats) -> Ints:
    """The first of each set of points that stand at the same place in every fold."""
    return np.sort(np.unique(found[:, :, 0], axis=1, return_index=True)[1])


@stored("error-graph")
@dataclass(frozen=True, eq=False)
class ErrorGraph:
    """Errors in percent, or total costs if the run has costs. Tables are folds × points."""

    places: Floats  # of the points, along the horizontal axis
    training: Floats
    held_out: Floats
    weights: Floats  # of each fold's held-out rows
    base_rate: float  # of always giving the answer that is best for the training rows

    @classmethod
    def of(cls, result: Result, folds: list[Rows], found: Floats) -> "ErrorGraph":
        """`found` is folds × points × (place, training cost, held-out cost)."""
        weights, base_rates = [], []
        for rows in folds:
            training, held_out = (Sample(result.table, each) for each in rows)
            answer = best_constant(training.class_weights, result.costs).action
            weights.append(held_out.weights.sum())
            base_rates.append(_cost_of(np.full(len(held_out), answer), held_out, result.costs))
        places, training_costs, held_out_costs = found.transpose(2, 0, 1)
        base_rate = float(np.average(base_rates, weights=weights))
        return cls(places.mean(0), training_costs, held_out_costs, np.array(weights), base_rate)

    def mean(self, costs: Floats) -> Floats:
        """Weighted, so that it is the score that a run gives by pooling the folds."""
        return self.weights @ costs / self.weights.sum()

    @staticmethod
    def spread(costs: Floats) -> Floats:
        """The standard deviation over the folds."""
        return costs.std(axis=0, ddof=int(len(costs) > 1))

    @property
    def is_spread_widely(self) -> bool:
        """Enough to want a log scale."""
        return bool(0 < 20 * self.places.min() <= self.places.max())

    @property
    def best(self) -> int:
        """The point of least held-out error; the first on a tie."""
        return int(self.mean(self.held_out).round(9).argmin())

    def series(self) -> list[Series]:
        """The two lines, each with a band of one standard deviation."""
        sides = ("Training", self.training, "right"), ("Held-out", self.held_out, "wrong")
        return [
            Series(name, self.places, self.mean(costs), tone, "points", self.spread(costs))
            for name, costs, tone in sides
        ]

    def grid(self, title: str, x_title: str, loss: str) -> Grid:
        """The points as a table."""
        columns = self.mean(self.training), self.mean(self.held_out), self.spread(self.held_out)
        rows = [
            [f"{place:.6g}", *(fixed(figure, 2) for figure in figures)]
            for place, *figures in zip(self.places, *columns, strict=True)
        ]
        return Grid(title, [x_title, f"Training {loss}", f"Held-out {loss}", "Std. dev."], rows)
