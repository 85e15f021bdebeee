"""Rows that repeat, and whether they are copies or only alike by chance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.cache import shared_work
from fitbench.engine.data.cells import Matrix, SparseCells
from fitbench.engine.data.files.roles import counts_rows, looks_like_id
from fitbench.engine.data.table import NO_CLASS, Table

PADDED = 0.4  # of a class's rows, beyond chance; the highest of 82 public sets has 0.34
FEWEST_IN_A_CLASS = 50
_LEADING_COLUMNS = 4  # so many measurements tell most tables' rows apart


def row_keys(columns: Iterable[Floats], rows: int) -> np.ndarray:
    """A 64-bit hash of each row, in which all missing values are alike."""
    keys = np.zeros(rows, np.uint64)
    for column in columns:
        keys ^= (np.fmin(column, np.inf) + 0.0).view(np.uint64)  # adding 0 turns −0 into 0
        keys *= np.uint64(0x9E3779B97F4A7C15)
        keys ^= keys >> np.uint64(32)
    return keys


def sparse_row_keys(cells: Matrix) -> np.ndarray:
    """A hash of each row of a sparse array, in which only the cells that are held cost time."""
    held = cells.tocoo()
    keys = np.zeros(cells.shape[0], np.uint64)
    of_cells = row_keys([held.data, held.col.astype(float), held.data], len(held.data))
    np.add.at(keys, held.row, of_cells)
    return keys


def _count_repeats(keys: np.ndarray) -> int:
    ordered = np.sort(keys)
    return int(np.count_nonzero(ordered[1:] == ordered[:-1]))


def content_columns(table: Table) -> list[int]:
    """Every column, text included, but for unused IDs: a copy is often given a new one."""
    return [
        index
        for index, each in enumerate(table.attributes)
        if each.in_use
        or index == table.class_index
        or not (
            looks_like_id(each.name) or (not each.labels and counts_rows(table.values[:, index]))
        )
    ]


def first_twins(table: Table, columns: Sequence[int]) -> Ints:
    """For each row, the first that has the same values in these columns: often, itself."""
    if isinstance(table.values, SparseCells):
        keys = sparse_row_keys(table.values.by_column[list(columns)].T)
        _, firsts, alike = np.unique(keys, return_index=True, return_inverse=True)
        return firsts[alike]
    cells = [table.values[:, index] for index in columns]
    twins = np.arange(len(table))
    if not _count_repeats(row_keys(cells[:_LEADING_COLUMNS], len(table))):
        return twins
    keys = row_keys(cells, len(table))
    if not _count_repeats(keys):
        return twins
    _, firsts, alike = np.unique(keys, return_index=True, return_inverse=True)
    later = np.flatnonzero(firsts[alike] != twins)
    for column in cells:  # equal hashes are not yet proof
        own, first = column[later], column[firsts[alike[later]]]
        later = later[(own == first) | (np.isnan(own) & np.isnan(first))]
    twins[later] = firsts[alike[later]]
    return twins


@dataclass(frozen=True)
class Repeats:
    """The rows of a table that repeat an earlier one, beside what chance would give."""

    twins: Ints  # for each row, the first like it
    count: int
    by_chance: int  # once each column is shuffled on its own, within each class
    excess: float  # the most by which a large class's rate of repeats exceeds chance

    @classmethod
    def of(cls, table: Table) -> "Repeats":
        """Worked out once for each table."""
        return shared_work(table, "repeats", None, lambda: cls._counted(table))

    @classmethod
    def _counted(cls, table: Table) -> "Repeats":
        columns = content_columns(table)
        twins, classes = _twins(table), _classes(table)
        is_repeat = twins != np.arange(len(table))
        by_chance, excess = 0, 0.0
        for label in np.unique(classes[is_repeat]):
            rows = np.flatnonzero(classes == label)
            expected = _repeats_by_chance(table, rows, columns)
            by_chance += expected
            if len(rows) >= FEWEST_IN_A_CLASS:
                excess = max(excess, float(is_repeat[rows].sum() - expected) / len(rows))
        return cls(twins, int(is_repeat.sum()), by_chance, excess)

    @property
    def is_padded(self) -> bool:
        """Whether there are so many copies that they must stay in one fold."""
        return self.excess >= PADDED

    @property
    def are_copies(self) -> bool:
        """Whether chance explains hardly any of the repeats."""
        return self.is_padded or self.count > 10 * self.by_chance


def _twins(table: Table) -> Ints:
    return shared_work(table, "twins", None, lambda: first_twins(table, content_columns(table)))


def _classes(table: Table) -> Ints:
    return table.classes if table.class_attribute.is_nominal else np.zeros(len(table), np.intp)


def _may_be_padded(table: Table) -> bool:
    """Whether it would be if chance explained no repeat, which is far quicker to find out."""
    classes = _classes(table) - NO_CLASS
    sizes = np.bincount(classes)
    repeats = np.bincount(classes, _twins(table) != np.arange(len(table)))
    is_large = sizes >= FEWEST_IN_A_CLASS
    return bool((repeats[is_large] / sizes[is_large] >= PADDED).any())


def _repeats_by_chance(table: Table, rows: Ints, columns: Sequence[int]) -> int:
    random = np.random.default_rng(0)
    if isinstance(table.values, SparseCells):
        held = table.values.by_row[rows][:, list(columns)].tocoo()
        return _count_repeats(sparse_row_keys(_dealt_out(held, random)))
    shuffled = (table.values[:, index][random.permutation(rows)] for index in columns)
    return _count_repeats(row_keys(shuffled, len(rows)))


def _dealt_out(held: Matrix, random: np.random.Generator) -> Matrix:
    """A COO array with each column turned by its own number of rows, after one shuffle of all."""
    rows, columns = held.shape
    turned = random.permutation(rows)[held.row] + random.integers(rows, size=columns)[held.col]
    return type(held)((held.data, (turned % rows, held.col)), shape=held.shape)


def with_copies_together(table: Table) -> Table:
    """A padded table in which each row, its copies and their groups are one family."""
    if not _may_be_padded(table) or not Repeats.of(table).is_padded:
        return table
    repeats = Repeats.of(table)
    kinship = repeats.twins
    if table.families is not None:
        kinship = _joined(table.families, repeats.twins)
        if kinship.max() == table.families.max():
            return table  # the groups hold their copies already
    note = (
        f"{repeats.count:,} rows of {table.name} are copies of others, so each stays with its "
        "original, on one side of every split. To part them, choose “No groups” under “Group by” "
        '(--group "").'
    )
    padded = replace(table, kinship=kinship, notes=(*table.notes, note))
    shared_work(padded, "repeats", None, lambda: repeats)
    return padded


def _joined(groups: Ints, twins: Ints) -> Ints:
    """Each row's family, once the groups that share a copy are one."""
    from scipy.sparse import coo_array  # late, as few tables need it
    from scipy.sparse.csgraph import connected_components

    count = groups.max() + 1
    links = coo_array((np.ones(len(groups)), (groups, groups[twins])), shape=(count, count))
    return connected_components(links, directed=False)[1][groups].astype(np.intp)
