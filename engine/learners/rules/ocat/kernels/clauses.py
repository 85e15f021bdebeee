"""Building a clause: an OR of literals that accepts every positive row, and few negative ones.

Each input has a run of bins: its labels or intervals, and last its missing values. A literal is
an input, a bin and a sense. Weights are whole numbers, so that taking rows away is exact.
"""

from typing import NamedTuple

from fitbench.engine.learners.rules.ocat.kernels import kernel
from fitbench.engine.learners.tree.kernels import Array

PLAIN, OPPOSITE = range(2)  # “= label”, “<= cut” or “is missing”; and “!= label” or “> cut”
ONE_ROW = 1024  # the weight of an average row
NO_ROW = FAILED = -1
RIVALS = 3


class Binned(NamedTuple):
    """The training rows, and space to build a clause in."""

    bins: Array  # rows × inputs
    firsts: Array  # by input: its first bin; and at the end, the number of bins
    is_nominal: Array  # by input
    weights: Array  # by row
    histogram: Array  # (negative, positive) × bins
    ratings: Array  # of the best literals so far, best first
    rivals: Array  # those literals


@kernel
def build_clause(
    data: Binned, positives: Array, negatives: Array, barred: int, picks: Array, clause: Array
) -> tuple[int, int]:
    """Fill `clause` with literals, none of which accepts the row `barred`.

    `picks` says which of the best literals to take at each step. Gives the clause's length, or
    FAILED, and how many negatives it rejects; those are moved to the front of their list.
    """
    for side, rows in enumerate((negatives, positives)):
        for at in range(data.histogram.shape[1]):
            data.histogram[side, at] = 0
        for row in rows:
            _count(data, side, row, int(data.weights[row]))
    length = 0
    while len(positives):
        found = _rate_literals(data, barred)
        if not found:
            return FAILED, 0
        for part in range(3):
            clause[length, part] = data.rivals[picks[length % len(picks)] % found, part]
        negatives = negatives[: _set_aside(data, 0, negatives, clause[length])]
        positives = positives[: _set_aside(data, 1, positives, clause[length])]
        length += 1
    return length, len(negatives)


@kernel
def _count(data: Binned, side: int, row: int, weight: int) -> None:
    for at in data.bins[row]:
        data.histogram[side, at] += weight


@kernel
def _accepts(data: Binned, row: int, position: int, at: int, sense: int) -> bool:
    own, missing = data.bins[row, position], data.firsts[position + 1] - 1
    if own == missing or at == missing:
        return own == at
    holds = own == at if data.is_nominal[position] else own <= at
    return holds == (sense == PLAIN)


@kernel
def _set_aside(data: Binned, side: int, rows: Array, literal: Array) -> int:
    """Move the rows that the literal does not accept to the front. Gives their number."""
    kept = 0
    for row in rows:
        if _accepts(data, row, literal[0], literal[1], literal[2]):
            _count(data, side, row, -data.weights[row])
        else:
            rows[kept] = row
            kept += 1
    return kept


@kernel
def _rate_literals(data: Binned, barred: int) -> int:
    """Fill `rivals` with the best literals that accept a positive. Gives how many there are."""
    negative, positive = data.histogram[0], data.histogram[1]
    for place in range(RIVALS):
        data.ratings[place] = 0
    for position, is_nominal in enumerate(data.is_nominal):
        first, missing = data.firsts[position], data.firsts[position + 1] - 1
        known_negatives = known_positives = negatives = positives = 0
        for at in range(first, missing):
            known_negatives += negative[at]
            known_positives += positive[at]
        for at in range(first, missing if is_nominal else missing - 1):
            if is_nominal:
                negatives = positives = 0
            negatives += negative[at]
            positives += positive[at]
            _offer(data, barred, position, at, PLAIN, positives, negatives)
            other_positives, other_negatives = (
                known_positives - positives,
                known_negatives - negatives,
            )
            _offer(data, barred, position, at, OPPOSITE, other_positives, other_negatives)
        _offer(data, barred, position, missing, PLAIN, positive[missing], negative[missing])
    found = 0
    for rating in data.ratings:
        found += int(rating > 0)
    return found


@kernel
def _offer(
    data: Binned, barred: int, position: int, at: int, sense: int, positives: int, negatives: int
) -> None:
    rating = positives / negatives if negatives else 1000 * positives / ONE_ROW
    if rating <= data.ratings[RIVALS - 1]:
        return
    if barred != NO_ROW and _accepts(data, barred, position, at, sense):
        return
    place = RIVALS - 1
    while place and rating > data.ratings[place - 1]:
        data.ratings[place] = data.ratings[place - 1]
        for part in range(3):
            data.rivals[place, part] = data.rivals[place - 1, part]
        place -= 1
    data.ratings[place] = rating
    data.rivals[place, 0], data.rivals[place, 1], data.rivals[place, 2] = position, at, sense
