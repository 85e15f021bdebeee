"""Runs made straight from their predictions."""

from dataclasses import replace

import numpy as np
from tables import table_of

from fitbench.engine.data.classes import positive_class
from fitbench.engine.data.table import Attribute, Kind
from fitbench.engine.learners.model import Description
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result


def result_of(truth, shares, weights=None, groups=None):
    """The rows are dealt into ten folds, in turn."""
    truth, shares, rows = np.array(truth), np.array(shares, float), np.arange(len(truth))
    table = table_of(weights, x=rows if groups is None else groups, c=truth)
    target = Attribute("c", Kind.NOMINAL, tuple(f"c{i}" for i in range(shares.shape[1])))
    group_index = None if groups is None else 0
    table = replace(table, attributes=(table.attributes[0], target), group_index=group_index)
    answers = shares, shares.argmax(1), np.ones((len(rows), 2)), 0 * rows
    predictions = Predictions(rows, rows % 10, truth, table.weights, *answers)
    return Result(
        table,
        table,
        table,
        Recipe(),
        predictions,
        Description(),
        1.0,
        truth,
        0.0,
        positive_class(table, None),
    )


def random_result(seed, classes=2, rows=60, weighted=False, groups=None):
    """Every fold holds every class, and the shares take few values, so that they tie."""
    random = np.random.default_rng(seed)
    truth = np.arange(rows) // 10 % classes
    votes = random.integers(1, 6, (rows, classes)) + np.eye(classes)[truth]
    weights = random.uniform(0.5, 2, rows) if weighted else None
    return result_of(truth, votes / votes.sum(1, keepdims=True), weights, groups)
