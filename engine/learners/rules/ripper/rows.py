"""RIPPER's training rows: dealing them, and growing and pruning a rule on them."""

from typing import Any, NamedTuple

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.core.compiling import Kernel
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import Split
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.rules.ripper.buckets import buckets_of
from fitbench.engine.learners.rules.ripper.kernels import KERNELS, growing
from fitbench.engine.learners.rules.ripper.kernels.dealing import deal
from fitbench.engine.learners.rules.ripper.lengths import theory_bits
from fitbench.engine.learners.rules.ripper.seeding import class_order, main_generator
from fitbench.engine.learners.tree.kernels import Array

NO_CONDITIONS = np.empty((0, 3))


class Deal(NamedTuple):
    """Rows in their new order, and those of them that grow a rule and that prune it."""

    rows: Ints
    growing: Ints
    pruning: Ints


class Candidate(NamedTuple):
    """A rule while it is being learned."""

    conditions: Floats  # as the kernels have them
    covers: Mask  # by row of the table
    theory: float  # its description length


class RipperRows:
    """The labelled rows of one fit. A list of rows holds their numbers in `table`."""

    def __init__(self, sample: Sample, context: Context, folds: int, min_weight: float) -> None:
        if len(sample) < len(sample.table) / 10:  # quicker to sort again than to skip rows
            sample = Sample.of(sample.table.take(sample.rows))
        table = sample.table
        self.table = table
        self.rows: Array = np.array(sample.rows, np.uint32)
        self._context, self._folds, self._buckets = context, folds, buckets_of(table, context)
        random = main_generator(sample, context.seed)
        self.class_order = class_order(sample.class_weights, random)
        self._state = np.array([random.state], np.int64)
        self._turns = np.argsort(self.class_order)[table.classes].astype(np.uint32)
        self._target = growing.Target(
            is_positive=np.zeros(len(table), np.uint8),
            weights=np.array(table.weights, float),
            min_weight=float(min_weight),
            histogram=np.empty(2 * self._buckets.firsts[-1]),
            covered_weights=np.zeros(len(table)),
            covered=np.empty(len(sample), np.uint32),
        )
        is_training = np.zeros(len(table), bool)
        is_training[self.rows] = True
        self._possible = self._call(growing.count_conditions, self._buckets, is_training)

    def aim_at(self, label: int) -> None:
        """Take this class's rows as the positives from now on."""
        self._target.is_positive[:] = self.table.classes == label

    def weigh(self, rows: Ints, groups: Ints | None = None, count: int = 1) -> list[list[float]]:
        """The weight of the negatives and of the positives, in each of so many groups of rows."""
        sides = self._target.is_positive.take(rows)
        places = sides if groups is None else 2 * groups + sides
        weights = np.bincount(places, self._target.weights.take(rows), 2 * count)
        return weights.astype(float).reshape(count, 2).tolist()

    def deal(self, rows: Ints) -> Deal:
        """Split the rows at random, each class evenly. A family stays on one side."""
        self._context.check_cancelled()
        shuffled, dealt = np.empty_like(rows), np.empty_like(rows)
        ends, folds = np.empty(len(self.class_order), np.int64), self._folds
        self._call(deal, rows, self._turns, ends, self._state, folds, shuffled, dealt)
        if self.table.families is None:
            cut = len(rows) * (folds - 1) // folds
            return Deal(dealt, dealt[:cut], dealt[cut:])
        # Families take turns in the order of their first rows, so the rarer classes spread evenly.
        _, firsts, unit = np.unique(self.table.families[shuffled], True, True)
        turns = np.argsort(np.argsort(firsts))[unit]
        split = Split.holding_out(Sample(self.table, shuffled), turns % folds == folds - 1)
        return Deal(dealt, split.training.rows, split.held_out.rows)

    def learn(
        self, dealt: Deal, start: Floats = NO_CONDITIONS, by_accuracy: bool = False
    ) -> Candidate:
        """Grow a rule from these conditions, and prune it."""
        data = self._buckets, self._target
        rule = np.empty((len(start) + len(dealt.growing) + 1, 3))
        rule[: len(start)] = start
        length = self._call(growing.grow, *data, dealt.growing, rule, len(start))
        length = self._call(growing.prune, *data, dealt.pruning, rule[:length], by_accuracy)
        conditions, covers = rule[:length].copy(), np.zeros(len(self.table), bool)
        self._call(growing.mark, *data, self.rows, conditions, covers)
        return Candidate(conditions, covers, theory_bits(length, self._possible))

    def _call(self, kernel: Kernel, *arguments: Any) -> Any:
        return KERNELS.call(kernel, self._buckets.values.size, *arguments)
