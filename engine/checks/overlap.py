"""The rows of a test file that the model has met in training."""

import math
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Mask
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import SparseCells, replace_columns
from fitbench.engine.data.files.matching import relabelled
from fitbench.engine.data.files.notes import quoted
from fitbench.engine.data.files.roles import counts_rows, looks_like_id
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import NO_CLASS, Kind, Table
from fitbench.engine.filters.copies import Repeats, content_columns, row_keys, sparse_row_keys

_STANDARD_ERRORS = 3
_MOST_DIGITS = 15
_FAR = 1e18  # stands for a missing value, in units of a column's rounding


@stored("overlap")
@dataclass(frozen=True)
class Overlap:
    """How many of a test file's rows with a class were met in training, and how many are new."""

    seen: int
    new: int
    shared_id: str = ""  # the attribute by which some were recognised, if not by their values

    def note(self, test_file: str) -> str:
        """What was found, and what the scores rest on."""
        how = "are training rows too"
        if self.shared_id:
            how = f"are training rows, or share their {quoted(self.shared_id)} with one"
        if not self.new:
            return f"All {self.seen:,} rows of {test_file} {how}, so the scores are optimistic."
        return (
            f"{self.seen:,} of the {self.seen + self.new:,} rows of {test_file} {how}, "
            f"so only the {self.new:,} new ones are scored."
        )


def find_overlap(table: Table, tested: Table, by_id: bool) -> tuple[Mask, Overlap | None]:
    """Which tested rows were met in training: by their values or, if `by_id`, by an ID."""
    training = Sample.of(table).labelled()
    is_labelled = (tested.classes != NO_CLASS) & (tested.weights > 0)
    is_seen, shared_id = np.zeros(len(tested), bool), ""
    texts = [at for at in content_columns(table) if table.attributes[at].kind is Kind.TEXT]
    is_seen |= _seen_rows(training, tested, table.inputs)
    if texts:  # they tell apart the rows that the inputs do not
        is_seen |= _seen_rows(training, tested, table.inputs + texts)
    unused = set(range(len(table.attributes))) - {*table.inputs, table.class_index}
    for index in sorted(unused) if by_id else ():
        has_known_id = _seen_ids(training, tested, index)
        if (has_known_id & ~is_seen & is_labelled).any():
            is_seen |= has_known_id
            shared_id = table.attributes[index].name
    seen, new = int((is_seen & is_labelled).sum()), int((~is_seen & is_labelled).sum())
    return is_seen, Overlap(seen, new, shared_id) if seen else None


def _column_as_trained(table: Table, tested: Table, index: int) -> Floats:
    """A test file's column in the training table's codes, which an unused one lacks."""
    own, trained, column = (
        tested.attributes[index],
        table.attributes[index],
        tested.values[:, index],
    )
    if own.labels == trained.labels:
        return column
    return relabelled(column, own, trained)[0]


def _seen_ids(training: Sample, tested: Table, index: int) -> Mask:
    """The tested rows whose value in this column, if it is an ID, is a training row's too."""
    table, nobody = training.table, np.zeros(len(tested), bool)
    attribute, is_group = table.attributes[index], index == table.group_index
    if not is_group and (attribute.in_use or not looks_like_id(attribute.name)):
        return nobody
    known, given = training.column(index), _column_as_trained(table, tested, index)
    is_known = np.isin(given, known)
    if is_group:
        return is_known
    if table.group_index is not None or not is_known.any() or counts_rows(tested.values[:, index]):
        return nobody
    # Each file may number its rows afresh, so the classes must show that these are the same people.
    order = np.argsort(known)
    earlier = training.classes[order[np.searchsorted(known[order], given[is_known])]]
    chance = training.prior @ training.prior
    agreeing, count = np.count_nonzero(earlier == tested.classes[is_known]), len(earlier)
    is_clear = agreeing > count * chance + _STANDARD_ERRORS * math.sqrt(
        count * chance * (1 - chance)
    )
    return is_known if is_clear and agreeing / count > (1 + chance) / 2 else nobody


def _keys(training: Sample, tested: Table, columns: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """A hash of these columns for each training row, and for each tested one."""
    table = training.table
    if not table.is_sparse and not tested.is_sparse:
        known = (training.column(index) for index in columns)
        given = (_column_as_trained(table, tested, index) for index in columns)
        return row_keys(known, len(training)), row_keys(given, len(tested))
    texts = [index for index in columns if table.attributes[index].kind is Kind.TEXT]
    recoded = {index: _column_as_trained(table, tested, index) for index in texts}
    keys = []
    for cells in table.values, replace_columns(tested.values, recoded):
        sparse = cells if isinstance(cells, SparseCells) else SparseCells.of(cells)
        keys.append(sparse_row_keys(sparse.by_column[columns].T))
    return keys[0][training.rows], keys[1]


def _seen_rows(training: Sample, tested: Table, columns: list[int]) -> Mask:
    """The tested rows with a twin in training, unless chance would give about as many."""
    table, nobody = training.table, np.zeros(len(tested), bool)
    if not columns or not len(tested):
        return nobody
    known_keys, given_keys = _keys(training, tested, columns)
    is_twin = np.isin(given_keys, known_keys)
    if not is_twin.all() and not table.is_sparse and not tested.is_sparse:
        is_near = _seen_but_for_rounding(training, tested, columns)
        if is_near.any():
            return is_near | is_twin
    # A new row has a twin in training as often as a training row has one among the others.
    sizes = np.unique(known_keys, return_counts=True)[1]
    twinned = int(sizes[sizes > 1].sum())
    if _exceeds_chance(is_twin, twinned, len(training)):
        return is_twin
    repeats = Repeats.of(table)
    if repeats.is_padded and _exceeds_chance(is_twin, 2 * repeats.by_chance, len(training)):
        return is_twin
    # However few rows are possible, chance does not give the whole training file again.
    count = len(training)
    known_keys ^= row_keys([training.column(table.class_index)], count)
    given_keys ^= row_keys([tested.values[:, tested.class_index]], len(tested))
    starts_with_training = np.array_equal(np.sort(given_keys[:count]), np.sort(known_keys))
    return np.arange(len(tested)) < count if starts_with_training else nobody


def _seen_but_for_rounding(training: Sample, tested: Table, columns: list[int]) -> Mask:
    """As `_seen_rows`, if one of the files was written with fewer digits."""
    table, nobody = training.table, np.zeros(len(tested), bool)
    slack = [0.0] * len(columns)
    for place, index in enumerate(columns):
        if table.attributes[index].kind is Kind.NUMERIC:
            slack[place] = _rounding(table.values[:, index], tested.values[:, index])
    if not any(slack):
        return nobody
    known = [training.column(index) for index in columns]
    given = [_column_as_trained(table, tested, index) for index in columns]
    is_near, twinned = _near_twins(known, given, slack)
    return is_near if _exceeds_chance(is_near, twinned, len(training)) else nobody


def _exceeds_chance(is_twin: Mask, twinned: int, training_rows: int) -> bool:
    """Whether more tested rows have a twin than the `twinned` training rows lead one to expect."""
    count, rate = len(is_twin), min((twinned + 0.5) / (training_rows + 1), 1)
    variance = 2 * count * rate * (1 - rate) * (1 + count / training_rows)  # twins come in pairs
    return bool(is_twin.sum() > count * rate + _STANDARD_ERRORS * math.sqrt(variance))


def _rounding(known: Floats, given: Floats) -> float:
    """How far a number may have moved, if one file was written with fewer digits; else 0."""
    own, other = _last_place(known), _last_place(given)
    return 0.0 if own == other else 0.5001 * max(own, other)


def _last_place(column: Floats) -> float:
    """The unit of the last digit that a column's largest numbers are written with."""
    sizes = np.abs(column[:: len(column) // 1000 + 1])
    sizes = sizes[(sizes > 1e-100) & (sizes < 1e100)]
    if not len(sizes):
        return 0.0
    powers = np.floor(np.log10(sizes))
    for digits in range(1, _MOST_DIGITS):
        scaled = sizes / 10.0 ** (powers - digits + 1)
        if (np.abs(scaled - np.round(scaled)) <= 1e-15 * scaled).all():
            break
    return float(10.0 ** min(powers.max() - digits + 1, 0))


def _near_twins(known: list[Floats], given: list[Floats], slack: list[float]) -> tuple[Mask, int]:
    """The tested rows within `slack` of a training row, and about how many training rows are."""
    from scipy.spatial import KDTree  # late, as few runs need it

    count = len(known[0])
    both = [np.append(own, other) for own, other in zip(known, given, strict=True)]
    exact = (column for column, room in zip(both, slack, strict=True) if not room)
    axes = [4.0 * np.unique(row_keys(exact, len(both[0])), return_inverse=True)[1]]
    for column, room in zip(both, slack, strict=True):
        if room:
            axes.append(np.fmin(np.clip(column, -_FAR * room, _FAR * room) / room, _FAR))
    points = np.column_stack(axes)
    distinct, sizes = np.unique(points[:count], axis=0, return_counts=True)
    tree = KDTree(distinct)
    nearest = tree.query(points[count:], p=np.inf, distance_upper_bound=1)[0]
    second = tree.query(distinct, k=[2], p=np.inf, distance_upper_bound=1)[0][:, 0]
    return np.isfinite(nearest), int(sizes[np.isfinite(second) | (sizes > 1)].sum())
