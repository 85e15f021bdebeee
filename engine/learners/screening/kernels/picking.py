"""Measuring exactly only the stored rows that a rough distance cannot rule out."""

import math
from typing import Any, NamedTuple

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.learners.screening.kernels import KERNELS

RUN = 64  # rough distances that are looked at together, without a branch


class Nearest(NamedTuple):
    """For each row, the nearest stored rows so far."""

    squares: Floats  # rows × count, rising; infinite until a row is found
    found: Ints
    limits: Floats  # by row: the squared distance that a further one must be within


@KERNELS.kernel
def pick(
    floors: Any, rows: Floats, stored: Floats, first: int, nearest: Nearest, k: int, slack: float
) -> None:
    """`floors` never exceed the squared distances from `rows` to the stored ones from `first` on.

    A row that is more than `slack` further than the k-th nearest is not wanted.
    """
    for row in range(len(rows)):
        squares, found, limit = nearest.squares[row], nearest.found[row], nearest.limits[row]
        for start in range(0, floors.shape[1], RUN):
            run, hopes = floors[row, start : start + RUN], 0
            for place in range(len(run)):
                hopes += run[place] < limit
            for place in range(len(run) if hopes else 0):
                if run[place] >= limit:
                    continue
                other = first + start + place
                square = _square(rows[row], stored[other])
                if square < limit:
                    _insert(squares, found, square, other)
                    limit = min(squares[-1], (math.sqrt(squares[k - 1]) + slack) ** 2)
        nearest.limits[row] = limit


@KERNELS.kernel
def _square(row: Floats, other: Floats) -> float:
    total = 0.0
    for column in range(len(row)):
        total += (row[column] - other[column]) ** 2
    return total


@KERNELS.kernel
def _insert(squares: Floats, found: Ints, square: float, other: int) -> None:
    """After any that are as near, and pushing out the last."""
    place = len(squares) - 1
    while place and squares[place - 1] > square:
        squares[place], found[place] = squares[place - 1], found[place - 1]
        place -= 1
    squares[place], found[place] = square, other
