"""Which rows are held out. Without groups, these are the rows that Weka holds out."""

import math
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Ints, Mask
from fitbench.engine.core.java_random import JavaRandom
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import NO_CLASS, Table


def shuffled(count: int, seed: int) -> Ints:
    """The order of so many places after Weka's shuffle, by a new generator with this seed."""
    return JavaRandom(seed).shuffle(count)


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
    generator = JavaRandom(seed)
    dealt = _grouped_by_class(generator.shuffle(len(sample)), sample.classes)
    parts = [dealt[fold::folds] for fold in range(folds)]
    orders = []
    for fold in range(folds):
        others = np.concatenate(parts[:fold] + parts[fold + 1 :])
        orders.append(others[generator.shuffle(len(others))])
    return orders


def held_out_share(sample: Sample, training_percent: float, seed: int) -> Ints:
    """The positions left for testing when the first shuffled units fill the training share."""
    unit = units(sample)
    sizes = np.bincount(unit)
    order = shuffled(len(sizes), seed)
    wanted = math.floor(len(sample) * training_percent / 100 + 0.5)
    middles = np.cumsum(sizes[order]) - sizes[order] / 2
    return np.flatnonzero(np.isin(unit, order[middles > wanted]))


def positions_by_fold(fold: Ints) -> list[Ints]:
    """For each fold from 0, the positions that have its number, in order."""
    return np.split(
        np.argsort(fold.astype(np.min_scalar_type(fold.max())), kind="stable"),
        np.cumsum(np.bincount(fold))[:-1],
    )


def without(sample: Sample, held_out: Ints) -> Sample:
    """The sample less the rows at these positions."""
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
