"""Which rows are held out. Without groups, these are the rows that Weka holds out."""

import math

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.data.sample import Sample

_MULTIPLIER, _INCREMENT, _MASK = 0x5DEECE66D, 11, 2**48 - 1
_BLOCK = 4096


def java_random_ints(bounds: Ints, seed: int) -> Ints:
    """What `java.util.Random(seed).nextInt` answers for each bound in turn."""
    # State i of a linear congruential generator has a closed form, so draws come in blocks.
    powers = np.cumprod(np.full(min(len(bounds), _BLOCK), _MULTIPLIER, np.uint64))
    offsets = (np.cumsum(powers) - powers + np.uint64(1)) * np.uint64(_INCREMENT)
    state = np.uint64((seed ^ _MULTIPLIER) & _MASK)
    answers, done = np.empty(len(bounds), np.intp), 0
    while done < len(bounds):
        bound = bounds[done : done + _BLOCK]
        states = (powers * state + offsets)[: len(bound)] & np.uint64(_MASK)
        bits = (states >> np.uint64(17)).astype(np.int64)
        value = np.where(bound & (bound - 1), bits % bound, bits * bound >> 31)
        # Java discards a draw from the last, incomplete run of `bound` numbers.
        discarded = np.flatnonzero(bits - bits % bound + bound > 2**31)
        kept = discarded[0] if len(discarded) else len(bound)
        answers[done : done + kept] = value[:kept]
        state, done = states[min(kept, len(bound) - 1)], done + kept
    return answers


def shuffled(count: int, seed: int) -> Ints:
    """Where each place, from the last down, is exchanged with a random one at or below it."""
    places = np.arange(count)
    partners = np.append(java_random_ints(places[:0:-1] + 1, seed), 0)[::-1][:count]
    # A place ends with what its partner held then: its own row, or what the last exchange left.
    keys = np.sort(partners * count + places)
    visited, visitors = np.divmod(keys, max(count, 1))
    is_last = np.append(True, visited[1:] != visited[:-1])[:count]
    held = places.copy()  # by each place, just before its own turn
    held[visited[is_last]] = visitors[is_last]
    while not np.array_equal(further := held[held], held):
        held = further
    order = np.empty(count, np.intp)
    order[visitors] = np.where(np.roll(is_last, -1), visited, held[np.roll(visitors, -1)])
    return order


def _grouped_by_class(rest: Ints, classes: Ints) -> Ints:
    """Gather each class in turn by exchanging its rows with the first ones not yet gathered."""
    gathered = [rest[:0]]
    while len(rest):
        belongs = classes[rest] == classes[rest[0]]
        found = np.flatnonzero(belongs)
        gathered.append(rest[found])
        # A displaced row may be displaced again: follow each chain of exchanges to its end.
        size, target = len(found), np.arange(len(rest))
        target[:size] = found
        displaced = np.flatnonzero(~belongs[:size])
        while (target[displaced] < size).any():
            target[:size] = target[target[:size]]
        rest[target[displaced]] = rest[displaced]
        rest = rest[size:]
    return np.concatenate(gathered)


def units(sample: Sample) -> Ints:
    """For each row, the number of what must stay whole: its group, or else the row itself."""
    if sample.table.group_index is None:
        return np.arange(len(sample))
    return np.unique(sample.column(sample.table.group_index), return_inverse=True, equal_nan=False)[
        1
    ]


def stratified_folds(sample: Sample, folds: int, seed: int) -> Ints:
    """Each row's fold. With fewer units than folds, the last folds are empty."""
    unit = units(sample)
    # A group counts as the rarest class in it, so that rare rows spread over the folds.
    rarest_first = np.argsort(np.append(sample.class_weights, np.inf), kind="stable")
    stratum = np.full(unit.max(initial=-1) + 1, len(rarest_first))
    np.minimum.at(stratum, unit, np.argsort(rarest_first)[sample.classes])
    fold = np.empty(len(stratum), np.intp)
    fold[_grouped_by_class(shuffled(len(fold), seed), stratum)] = np.arange(len(fold)) % folds
    return fold[unit]


def held_out_share(sample: Sample, training_percent: float, seed: int) -> Ints:
    """The positions left for testing when the first shuffled units fill the training share."""
    unit = units(sample)
    sizes = np.bincount(unit)
    order = shuffled(len(sizes), seed)
    wanted = math.floor(len(sample) * training_percent / 100 + 0.5)
    middles = np.cumsum(sizes[order]) - sizes[order] / 2
    return np.flatnonzero(np.isin(unit, order[middles > wanted]))


def positions_by_fold(fold: Ints) -> list[Ints]:
    return np.split(
        np.argsort(fold.astype(np.min_scalar_type(fold.max())), kind="stable"),
        np.cumsum(np.bincount(fold))[:-1],
    )


def without(sample: Sample, held_out: Ints) -> Sample:
    return Sample(sample.table, np.delete(sample.rows, held_out))
