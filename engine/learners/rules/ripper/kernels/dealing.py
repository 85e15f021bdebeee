"""Dealing rows into those that grow a rule and those that prune it, by Java's generator."""

from fitbench.engine.learners.rules.ripper.kernels import kernel
from fitbench.engine.learners.tree.kernels import Array

_MULTIPLIER, _INCREMENT, _MASK = 0x5DEECE66D, 11, 2**48 - 1


@kernel
def deal(
    rows: Array, turns: Array, ends: Array, state: Array, folds: int, joined: Array, dealt: Array
) -> int:
    """Shuffle each class, join the classes, and list every `folds`-th row first in `dealt`.

    `turns` gives each row's place in the class order, `ends` is scratch space for each of those,
    and `state` holds the generator's.
    """
    for turn in range(len(ends)):
        ends[turn] = 0
    for row in rows:
        ends[turns[row]] += 1
    start = 0
    for turn in range(len(ends)):
        size = ends[turn]
        ends[turn] = start
        start += size
    for row in rows:
        joined[ends[turns[row]]] = row
        ends[turns[row]] += 1
    start = 0
    for end in ends:
        state[0] = _shuffle(joined[start:end], int(state[0]))
        start = end
    place = 0
    for fold in range(folds):
        for position in range(fold, len(rows), folds):
            dealt[place] = joined[position]
            place += 1
    return 0


@kernel
def _shuffle(rows: Array, state: int) -> int:
    """Exchange each place, from the last down, with one drawn. Gives the generator's new state."""
    place = len(rows) - 1
    while place > 0:
        state = (state * _MULTIPLIER + _INCREMENT) & _MASK
        bits, bound = state >> 17, place + 1
        drawn = bits % bound if bound & place else bits * bound >> 31
        if bound & place and bits - drawn + bound > 2**31:
            continue  # Java discards a draw from the last, incomplete run of `bound` numbers
        rows[place], rows[drawn] = rows[drawn], rows[place]
        place -= 1
    return state
