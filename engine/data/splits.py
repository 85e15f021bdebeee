"""Which rows are held out. Without groups, these are the rows that Weka holds out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Ints, Mask
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import NO_CLASS, Table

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
    """The order of so many places after Weka's Fisher-Yates shuffle."""
    return shuffles([count], seed)[0]


def shuffles(counts: Sequence[int], seed: int) -> list[Ints]:
    """One shuffle of each size, all from the same generator."""
    bounds = [np.arange(count, 1, -1) for count in counts]
    draws = java_random_ints(np.concatenate(bounds), seed)
    by_shuffle = np.split(draws, np.cumsum([len(each) for each in bounds])[:-1])
    return [_exchanged(count, own) for count, own in zip(counts, by_shuffle, strict=True)]


def _exchanged(count: int, draws: Ints) -> Ints:
    """The order once each place, from the last down, is exchanged with the one drawn for it."""
    places = np.arange(count)
    partners = np.append(draws, 0)[::-1][:count]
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
    """For each row, the number from 0 of what must stay whole: its group, or it and its copies."""
    if sample.table.families is None and not sample.has_repeats:
        return np.arange(len(sample))
    return np.unique(sample.families, return_inverse=True)[1]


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


def weka_training_orders(sample: Sample, folds: int, seed: int) -> list[Ints]:
    """Each fold's training positions as Weka lists them: the other folds in turn, shuffled.

    The rows must stand alone, with no groups.
    """
    dealt = _grouped_by_class(shuffled(len(sample), seed), sample.classes)
    parts = [dealt[fold::folds] for fold in range(folds)]
    _, *orders = shuffles([len(sample), *(len(sample) - len(part) for part in parts)], seed)
    return [
        np.concatenate(parts[:fold] + parts[fold + 1 :])[order] for fold, order in enumerate(orders)
    ]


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


@dataclass(frozen=True)
class Split:
    """Training and held-out rows of one sample. No row has a relative on the other side."""

    training: Sample
    held_out: Sample  # labelled rows only
    positions: Ints  # of the held-out rows, in the sample that was split

    @classmethod
    def holding_out(cls, sample: Sample, is_held: Mask) -> "Split":
        """`is_held` marks whole `units`. A synthetic row with a parent on each side is dropped."""
        table, is_whole = sample.table, np.ones(len(sample), bool)
        if table.partners is not None:
            is_whole = np.isin(table.partners[sample.rows], sample.families[is_held]) == is_held
        is_labelled = (sample.classes != NO_CLASS) & (sample.weights > 0)
        positions = np.flatnonzero(is_held & is_whole & is_labelled)
        return cls(sample.take(~is_held & is_whole), sample.take(positions), positions)

    @property
    def is_usable(self) -> bool:
        """Whether both sides have labelled rows."""
        return bool(len(self.held_out) and len(self.training.labelled()))

    def of(self, table: Table) -> "Split":
        """The same rows of a table that differs only in its columns."""
        training, held_out = Sample(table, self.training.rows), Sample(table, self.held_out.rows)
        return Split(training, held_out, self.positions)


def inner_splits(sample: Sample, folds: int, seed: int) -> list[Split]:
    """Stratified folds for a learner's own use, without those that lack labelled rows on a side."""
    fold_of = stratified_folds(sample, folds, seed)
    splits = (Split.holding_out(sample, fold_of == fold) for fold in range(folds))
    return [split for split in splits if split.is_usable]


def stratified_sample(classes: np.ndarray, most: int, seed: int) -> Ints:
    """The positions of a sample, in order; or of all rows, if there are few enough."""
    if len(classes) <= most:
        return np.arange(len(classes))
    shuffled = np.random.default_rng(seed).permutation(len(classes))
    by_class = shuffled[np.argsort(classes[shuffled], stable=True)]
    return np.sort(
        by_class[((np.arange(most) + 0.5) * len(classes) / max(most, 1)).astype(np.intp)]
    )
