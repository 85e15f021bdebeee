"""Asking a model about rows in which some attributes have been taken from other rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask, row_blocks
from fitbench.engine.core.cancelling import check_cancelled
from fitbench.engine.data.cells import Cells, Matrix, SparseCells
from fitbench.engine.data.files.notes import listed
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.filters.columns import ChangeType
from fitbench.engine.filters.formulas.column import Formula
from fitbench.engine.filters.lab_values import LabValues
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.filters.words import Words
from fitbench.engine.learners.model import Model
from fitbench.engine.metrics.predictions import Prediction

MOST_APART = 300  # attributes that are each switched alone
SHORTLIST = 50  # of a wider table; the rest are switched together
OTHERS = "(all other attributes)"
_TRIED_AT_ONCE = 4 * SHORTLIST
_JUDGED_CELLS = 20_000  # in the rows by which the shortlist is drawn up


def columns_read(table: Table, preparation: Preparation) -> list[int]:
    """The attributes of a prepared table that a model may depend on. A text column is one."""
    columns, names = set(table.inputs), [each.name for each in table.attributes]
    for each in preparation.in_each_fold:
        if isinstance(each, Words):
            columns.update(each.columns(table))
        elif isinstance(each, ChangeType | LabValues):
            columns.update(at for at, name in enumerate(names) if name == each.name)
        elif isinstance(each, Formula):  # one column too many does no harm: it has no effect
            formula = each.formula.casefold()
            columns.update(at for at, name in enumerate(names) if name.casefold() in formula)
    return sorted(columns - {table.class_index, table.group_index})


def formula_notes(preparation: Preparation) -> list[str]:
    """What to say, if anything, of formula columns that stay as they are when a value changes."""
    names = [each.name for each in preparation.once if isinstance(each, Formula)]
    return [f"Formula columns ({listed(names)}) are not worked out again."] if names else []


def cells_per_row(table: Table) -> int:
    """About how many cells a row holds, which is what asking about it costs."""
    if isinstance(table.values, SparseCells):
        return 1 + int(table.values.by_column.nnz) // len(table)
    return len(table.attributes)


def evenly_by_weight(weights: Floats, count: int) -> Ints:
    """So many positions, at equal steps through the total weight. A heavy one may recur."""
    totals = np.cumsum(weights)
    return totals.searchsorted((np.arange(count) + 0.5) / count * totals[-1])


def typical_rows(sample: Sample, most: int) -> Sample:
    """Labelled rows that stand for the sample when they are all given the same weight."""
    rows = sample.labelled()
    if len(rows) <= most and np.ptp(rows.weights) == 0:
        return rows
    shuffled = rows.take(np.random.default_rng(0).permutation(len(rows)))
    by_class = shuffled.take(np.argsort(shuffled.classes, stable=True))
    return by_class.take(evenly_by_weight(by_class.weights, most))


def holding(table: Table, cells: Cells) -> Table:
    """A table with the same attributes, and other rows that are only to be classified."""
    return replace(table, values=cells, weights=np.ones(len(cells)), kinship=None, partners=None)


@dataclass(frozen=True, eq=False)
class Mixer:
    """Makes rows from two parents each, and has the model classify them.

    A bundle is the columns that are switched together: mostly one, or else “all the others”.
    """

    model: Model
    table: Table
    bundles: Sequence[Sequence[int]]

    def differing(self, rows: Ints, donors: Ints) -> Mask:
        """Rows × bundles: whether the row may differ there from its donor."""
        cells = self.table.values
        held = cells.by_row if isinstance(cells, SparseCells) else cells
        pairs, columns = (held[rows] != held[donors]).nonzero()
        differs = np.zeros((len(rows), len(self.bundles) + 1), bool)
        differs[pairs, self._bundle_of[columns]] = True
        return differs[:, :-1]

    def answers(self, rows: Ints, donors: Ints, taken: Mask) -> Iterator[tuple[slice, Prediction]]:
        """Block by block, the answers for the rows with some bundles taken from their donors.

        `taken` is rows × bundles.
        """
        width = cells_per_row(self.table) + len(self.table.class_attribute.labels)
        for block in row_blocks(len(rows), max(width, 100)):
            check_cancelled()
            switches = np.pad(taken[block], [(0, 0), (0, 1)])
            cells = _mixed(self.table.values, rows[block], donors[block], switches, self._bundle_of)
            yield block, self.model.predict(Sample.of(holding(self.table, cells)))

    def one_by_one(self, rows: Ints, donors: Ints) -> Iterator[tuple[Ints, Ints, Prediction]]:
        """Switch each bundle alone, where it differs: positions in `rows`, bundles and answers."""
        pairs, bundles = np.nonzero(self.differing(rows, donors))
        taken = np.eye(len(self.bundles), dtype=bool)[bundles]
        for block, answer in self.answers(rows[pairs], donors[pairs], taken):
            yield pairs[block], bundles[block], answer

    def movements(self, rows: Ints, donors: Ints) -> Floats:
        """For each bundle, how far switching it alone moves these rows' probabilities."""
        before = self.model.predict(Sample(self.table, rows)).shares
        moved = np.zeros(len(self.bundles))
        for pairs, bundles, answer in self.one_by_one(rows, donors):
            np.add.at(moved, bundles, abs(answer.shares - before[pairs]).sum(axis=1))
        return moved

    @cached_property
    def _bundle_of(self) -> Ints:
        """For each column. Those that are never switched have the number after the last."""
        numbers = np.full(len(self.table.attributes), len(self.bundles))
        for number, columns in enumerate(self.bundles):
            numbers[list(columns)] = number
        return numbers


def bundled(
    model: Model, table: Table, columns: Sequence[int], rows: Ints, donors: Ints
) -> list[list[int]]:
    """A bundle for each column; or, of very many, for those that move these rows most.

    Those are found by switching many at a time and keeping the quarter that moves the rows most,
    so the work grows only with the logarithm of the columns. The last bundle then holds the rest.
    """
    if len(columns) <= MOST_APART:
        return [[column] for column in columns]
    judged = min(max(_JUDGED_CELLS // cells_per_row(table), 8), len(rows))
    some = evenly_by_weight(np.ones(len(rows)), judged)
    kept = list(columns)
    while len(kept) > SHORTLIST:
        tried = [kept[start::_TRIED_AT_ONCE] for start in range(min(len(kept), _TRIED_AT_ONCE))]
        moved = Mixer(model, table, tried).movements(rows[some], donors[some])
        best = np.argsort(-moved, stable=True)[:SHORTLIST]
        kept = sorted(column for number in best for column in tried[number])
    return [*([column] for column in kept), sorted(set(columns) - set(kept))]


def bundle_name(table: Table, columns: Sequence[int]) -> str:
    """The attribute's name, or OTHERS."""
    return table.attributes[columns[0]].name if len(columns) == 1 else OTHERS


def _mixed(cells: Cells, rows: Ints, donors: Ints, switches: Mask, bundle_of: Ints) -> Cells:
    if not isinstance(cells, SparseCells):
        return np.asfortranarray(np.where(switches[:, bundle_of], cells[donors], cells[rows]))

    def only(matrix: Matrix, kept: Mask) -> Matrix:
        lines = np.repeat(np.arange(len(rows)), np.diff(matrix.indptr))
        matrix.data = np.where(kept[lines, bundle_of[matrix.indices]], matrix.data, 0)
        return matrix

    own, given = only(cells.by_row[rows], ~switches), only(cells.by_row[donors], switches)
    return SparseCells.of(own + given)
