"""What the fitting graph, the learning curve and the shuffled-labels test share."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.evaluation_methods import CrossValidation
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import units
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Model
from fitbench.engine.learners.majority import prior
from fitbench.engine.meta.validation import cost_of, usable
from fitbench.engine.result import Result

MOST_FOLDS = 20
USUAL_FOLDS = 10


def method_for(result: Result) -> CrossValidation:
    """The run's own folds, once; or ten new ones, if its way of testing shows no spread."""
    test = result.recipe.test
    if isinstance(test, CrossValidation) and test.folds <= MOST_FOLDS:
        return CrossValidation(folds=test.folds)
    return CrossValidation(folds=max(min(USUAL_FOLDS, units(Sample.of(result.table)).max() + 1), 2))


def splits_of(table: Table, method: CrossValidation, seed: int) -> list[tuple[Ints, Ints]]:
    sample = Sample.of(table)
    if not (splits := usable(sample, next(iter(method.held_out(sample, seed))))):
        raise InputError(f"{table.name} has too few rows with a class to hold any out. Add rows.")
    return splits


def both_costs(model: Model, training: Sample, held_out: Sample, costs: Floats) -> list[float]:
    sides = training.labelled(), held_out
    return [cost_of(model.predict(side).decisions, side, costs) for side in sides]


@dataclass(frozen=True, eq=False)
class ErrorGraph:
    """Errors in percent, or total costs if the run has costs. Tables are folds × points."""

    places: Floats  # of the points, along the horizontal axis
    training: Floats
    held_out: Floats
    weights: Floats  # of each fold's held-out rows
    base_rate: float  # of always answering the training rows' heaviest class

    @classmethod
    def of(cls, result: Result, splits: list[tuple[Ints, Ints]], found: Floats) -> "ErrorGraph":
        """`found` is folds × points × (place, training cost, held-out cost)."""
        weights, base_rates = [], []
        for rows in splits:
            training, held_out = (Sample(result.table, each) for each in rows)
            majority = np.full(len(held_out), prior(training).argmax())
            weights.append(held_out.weights.sum())
            base_rates.append(cost_of(majority, held_out, result.costs))
        places, training_costs, held_out_costs = found.transpose(2, 0, 1)
        base_rate = float(np.average(base_rates, weights=weights))
        return cls(places.mean(0), training_costs, held_out_costs, np.array(weights), base_rate)

    def mean(self, costs: Floats) -> Floats:
        """Weighted, so that it is the score that a run gives by pooling the folds."""
        return self.weights @ costs / self.weights.sum()

    @staticmethod
    def spread(costs: Floats) -> Floats:
        return costs.std(axis=0, ddof=int(len(costs) > 1))

    @property
    def is_spread_widely(self) -> bool:
        """Enough to want a log scale."""
        return bool(0 < 20 * self.places.min() <= self.places.max())

    @property
    def best(self) -> int:
        """The point of least held-out error; the first on a tie."""
        return int(self.mean(self.held_out).round(9).argmin())


def distinct_points(found: Floats) -> Ints:
    """The first of each set of points that stand at the same place in every fold."""
    return np.sort(np.unique(found[:, :, 0], axis=1, return_index=True)[1])
