"""Gathering what the kernels need to grow a tree on some rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.tree.kernels import KERNELS, OUT_OF_ROOM, Array
from fitbench.engine.learners.tree.kernels.growing import CandidateSplits, Inputs, grow
from fitbench.engine.learners.tree.kernels.lists import GAP, Lists
from fitbench.engine.learners.tree.kernels.routing import Nodes, RowBuffer
from fitbench.engine.learners.tree.kernels.splitting import Scratch, SplitRules
from fitbench.engine.learners.tree.sorting import Coded, coded, columns_of

MANY_LABELS = 0.3  # per row; such an attribute's gain would distort the average
RECORDED_OFFERS = 250_000

T = TypeVar("T")


def _integers(*shape: int) -> Array:
    return np.empty(shape, np.int64)


def with_room(attempt: Callable[[int], T | None]) -> T:
    """Unknown values and many labels can need more room than is usual, so try again with more."""
    room = 1
    while True:
        outcome = attempt(room)
        if outcome is not None:
            return outcome
        room *= 3


@dataclass(frozen=True)
class TrainingRows:
    """Rows to grow or prune on."""

    sample: Sample
    labelled: Sample
    coded: Coded

    @classmethod
    def of(cls, sample: Sample, context: Context) -> "TrainingRows":
        """With their table's sorted columns, which the folds share."""
        table, rows = sample.table, sample.rows
        # Few rows are quicker to sort than to filter, and more would overrun the table of logs.
        if not len(table) / 10 <= len(rows) <= len(table):
            sample = Sample.of(table.take(rows))
        codes = coded(sample.table, context)
        if sample.has_repeats:
            codes = codes.repeating(np.bincount(rows, minlength=len(table)))
        return cls(sample, sample.labelled(), codes)

    @property
    def cells(self) -> int:
        """The size of the table, which decides whether kernels run compiled."""
        return self.sample.table.values.size

    def buffer(self, nodes: int, widest: int, room: int) -> RowBuffer:
        """Room to route these rows through so many nodes, with the rows at the root."""
        size, table = len(self.labelled), self.sample.table
        rows, weights = np.empty(16 * size * room, np.uint32), np.empty(16 * size * room)
        rows[:size], weights[:size] = self.labelled.rows, self.labelled.weights
        starts, ends, tops, stack = _integers(4, nodes + 1)
        starts[0], ends[0], tops[0] = 0, size, size
        by_row = columns_of(table), self.coded.classes, np.empty(len(table), np.int32)
        by_branch = np.empty(widest), _integers(widest)
        return RowBuffer(*by_row, rows, weights, starts, ends, tops, stack, *by_branch)


@dataclass(frozen=True)
class Grown:
    """A tree before any pruning."""

    training: TrainingRows
    nodes: Nodes
    candidates: CandidateSplits
    tiny_columns: tuple[int, ...]  # measured in such small units that they have a gap of their own
    binary_splits: bool

    @classmethod
    def of(cls, sample: Sample, rules: SplitRules, context: Context) -> "Grown":
        """Grow it. The candidate splits are recorded only if the user will see the tree."""
        training = TrainingRows.of(sample, context)
        recorded = RECORDED_OFFERS if context.is_shown else 0
        return with_room(partial(_grow, training, rules, recorded))


@dataclass(frozen=True)
class Workspace:
    """The arrays in which a tree grows, with the training rows at its root."""

    inputs: Inputs
    nodes: Nodes
    buffer: RowBuffer
    lists: Lists
    scratch: Scratch

    @classmethod
    def of(cls, training: TrainingRows, room: int) -> "Workspace":
        """With `room` times the usual space."""
        inputs, size, classes = (
            _inputs(training),
            len(training.labelled),
            len(training.sample.labels),
        )
        widest = int(inputs.labels.max(initial=2))
        most = 2 * (size + widest) * room
        tests, firsts, widths, blocks = _integers(4, most)
        counts, by_equality = np.empty((most, classes)), np.empty(most, bool)
        nodes = Nodes(tests, np.empty(most), firsts, widths, counts, by_equality)

        numeric = inputs.columns[inputs.labels < 0]
        listed = int(np.diff(training.coded.sorted.entry_starts)[numeric].sum())
        entries = _integers(6 * (listed + size + 16 * (len(numeric) + 1)) * room)
        gaps = np.empty(len(numeric))
        lists = Lists(numeric, entries, blocks, _integers(2), _integers(widest), gaps)
        return cls(inputs, nodes, training.buffer(most, widest, room), lists, _scratch(training))


def _inputs(training: TrainingRows) -> Inputs:
    table, codes = training.sample.table, training.coded
    columns = np.array(table.inputs, np.int64)
    labels = codes.labels[columns]
    is_averaged = labels < MANY_LABELS * len(training.sample) - 1e-6
    is_averaged |= not is_averaged.any()
    places = np.where(labels < 0, np.cumsum(labels < 0) - 1, codes.places[columns])
    in_sample, is_labelled = np.zeros((2, len(table)), np.uint8)
    if (labels < 0).any():  # only sorted lists and thresholds look at these
        in_sample[training.sample.rows] = is_labelled[training.labelled.rows] = 1
    nominal = places[labels >= 0].astype(np.uint32), codes.cells, codes.cell_starts
    return Inputs(columns, labels, is_averaged, places, *nominal, in_sample, is_labelled)


def _grow(training: TrainingRows, rules: SplitRules, recorded: int, room: int) -> Grown | None:
    space = Workspace.of(training, room)
    inputs, nodes, lists = space.inputs, space.nodes, space.lists
    most, labelled = len(nodes.tests), training.labelled
    kept = min(recorded // max(len(inputs.columns), 1), most)
    least_weight = 10 * labelled.weights.sum() / max(kept, 1) if len(labelled) > kept else 0.0
    offers, gains = np.empty((kept + 1, len(inputs.columns), 4)), np.empty(most)
    offers_of, depths = _integers(2, most)
    candidates = CandidateSplits(offers, offers_of, gains, depths, float(least_weight))

    arguments = inputs, rules, nodes, space.buffer, lists, space.scratch, candidates
    count = KERNELS.call(grow, training.cells, training.coded.sorted, *arguments)
    if count == OUT_OF_ROOM:
        return None
    offers_of = offers_of[:count].copy()
    used = CandidateSplits(
        offers[: offers_of.max() + 1], offers_of, gains[:count], depths[:count], 0.0
    )
    tiny = tuple(lists.columns[lists.gaps < GAP].tolist())
    return Grown(training, Nodes(*(each[:count] for each in nodes)), used, tiny, rules.binary)


def _scratch(training: TrainingRows) -> Scratch:
    size, classes = len(training.labelled), len(training.sample.labels)
    return Scratch(
        *training.coded.xlogx,
        weights=np.empty(len(training.sample.table)),
        present=np.empty(classes, np.uint32),
        tallies=_integers(classes),
        known=np.empty(classes),
        above=np.empty(classes),
        terms_above=np.empty(classes),
        terms_below=np.empty(classes),
        impurities=np.empty(size),
        weights_above=np.empty(size),
        places=_integers(size),
        leader=_integers(1),
        histogram=np.zeros(training.coded.cell_starts[-1]),
    )
