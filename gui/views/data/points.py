"""Where rows are drawn in a scatter plot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fitbench.engine.checks.profile import Profile
from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.splits import stratified_sample
from fitbench.engine.data.table import NO_CLASS, Table

_LABEL_SPREAD = 0.25  # of the gap between two labels; their rows are always spread so far
_MOST_JITTER = 0.1  # of an attribute's range


def best_ranked(profile: Profile) -> list[int]:
    """The inputs, from the one that tells most about the class. Quantities come before labels."""

    def order(index: int) -> tuple[bool, float]:
        gain, _ = profile.ranks.get(index, (0, 0))
        return profile.table.attributes[index].is_nominal, -gain

    return sorted(profile.table.inputs, key=order)


@dataclass(frozen=True)
class Points:
    """A sample of a table's rows, with each one's class and its place on some attributes' axes."""

    rows: Ints
    classes: Ints
    places: Floats

    @classmethod
    def of(cls, table: Table, axes: Sequence[int], most: int, jitter: float) -> "Points":
        """`jitter`, from 0 to 1, moves each point at random, so that equal rows come apart."""
        classes = np.full(len(table), NO_CLASS) if class_problem(table) else table.classes
        rows = stratified_sample(classes, most, 0)
        places = np.column_stack([table.values[:, index][rows] for index in axes])
        shifts = np.random.default_rng(0).uniform(-1, 1, (len(rows), len(axes)))
        for axis, index in enumerate(axes):
            known = places[~np.isnan(places[:, axis]), axis]
            if table.attributes[index].labels:
                places[:, axis] += shifts[:, axis] * _LABEL_SPREAD * (1 + 0.8 * jitter)
            elif len(known):
                reach = known.max() * _MOST_JITTER - known.min() * _MOST_JITTER
                places[:, axis] += shifts[:, axis] * jitter * reach
        return cls(rows, classes[rows], places)
