"""Tested rows whose copy was trained on, in a table with too few copies to keep them together."""

import numpy as np

from fitbench.engine.core.arrays import Mask
from fitbench.engine.core.numbers import percent
from fitbench.engine.data.table import Table
from fitbench.engine.filters.copies import Repeats
from fitbench.engine.metrics.predictions import Predictions

_MOVES_ACCURACY = 0.005


def twins_note(table: Table, tested: Predictions) -> str:
    """How many of the table's held-out rows had a twin in training, if that moves the score."""
    repeats = Repeats.of(table)
    if repeats.count <= 2 * repeats.by_chance:
        return ""
    has_twin = _has_twin_in_training(repeats, tested)
    weights = tested.weights * ~has_twin
    if not has_twin.any():
        return ""
    count, total = len(np.unique(tested.rows[has_twin])), len(np.unique(tested.rows))
    note = f"{count:,} of the {total:,} tested rows had an identical row in training"
    if not weights.any():
        return note + "."
    is_right = tested.decisions == tested.truth
    accuracy = np.average(is_right, weights=tested.weights)
    of_others = np.average(is_right, weights=weights)
    if accuracy - of_others >= _MOVES_ACCURACY:
        return (
            f"{note}. Accuracy is {percent(of_others)} on the others, {percent(accuracy)} on all."
        )
    # A small class hardly moves the accuracy, but its own scores may rest on copies.
    twinned = np.bincount(tested.truth, has_twin & is_right)
    is_mostly_twins = (2 * twinned > np.bincount(tested.truth)) & (twinned >= 10)
    return f"{note}, most of one class among them." if is_mostly_twins.any() else ""


def _has_twin_in_training(repeats: Repeats, tested: Predictions) -> Mask:
    """For each prediction, whether its fold held out fewer of its twins than the table has."""
    twins = repeats.twins[tested.rows]
    keys = tested.splits * len(repeats.twins) + twins
    _, place, held_out = np.unique(keys, return_inverse=True, return_counts=True)
    return held_out[place] < np.bincount(repeats.twins)[twins]
