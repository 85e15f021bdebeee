"""One attribute's class counts, value by value, from the table's sorted columns."""

from typing import NamedTuple

from fitbench.engine.learners.rules.scanning import kernel
from fitbench.engine.learners.tree.kernels import Array
from fitbench.engine.learners.tree.kernels.lists import Sorted
from fitbench.engine.learners.tree.kernels.splitting import (
    CLASS_MASK,
    CLASS_SHIFT,
    MISSING_RANK,
    RANK_SHIFT,
    ROW_MASK,
)


class Scan(NamedTuple):
    """The training rows, and room to tally one attribute at a time."""

    table: Sorted
    labels: Array  # by column: how many, or −1 if it is not nominal
    places: Array  # by column: its place among the nominal ones
    cells: Array  # rows × nominal attributes: where the row's label begins in a histogram
    cell_starts: Array
    classes: Array  # by row
    weights: Array  # by row; 0 outside the sample
    inputs: Array
    rows: Array  # those with weight
    class_weights: Array
    class_rows: Array  # how many of `rows` each class has
    counts: Array  # tallied: distinct values or labels × classes
    values: Array  # tallied: the distinct values, upward
    missing: Array  # tallied, by class
    unlisted: Array  # scratch space, by class


@kernel
def tally(scan: Scan, column: int) -> tuple[int, int]:
    """Fill `counts`, `values` and `missing`. Gives where the lines in use begin and end."""
    if scan.labels[column] >= 0:
        _tally_labels(scan, column)
        return 0, scan.labels[column]
    return _tally_numbers(scan, column)


@kernel
def _tally_labels(scan: Scan, column: int) -> None:
    labels, place, classes = scan.labels[column], scan.places[column], len(scan.missing)
    for line in range(labels + 1):
        for label in range(classes):
            scan.counts[line, label] = 0
    for row in scan.rows:
        line = (scan.cells[row, place] - scan.cell_starts[place]) // classes
        scan.counts[line, scan.classes[row]] += scan.weights[row]
    for label in range(classes):
        scan.missing[label] = scan.counts[labels, label]


@kernel
def _tally_numbers(scan: Scan, column: int) -> tuple[int, int]:
    """The sorted list leaves out the column's lowest value, so line 0 gets what remains."""
    table, counts, classes = scan.table, scan.counts, len(scan.missing)
    distinct = table.distinct[table.distinct_starts[column] :]
    for label in range(classes):
        counts[0, label] = scan.class_weights[label]
        scan.unlisted[label] = scan.class_rows[label]
        scan.missing[label] = 0
    line, line_rank = 0, 0
    for entry in table.entries[table.entry_starts[column] : table.entry_starts[column + 1]]:
        weight = scan.weights[entry & ROW_MASK]
        if not weight:
            continue
        rank, label = entry >> RANK_SHIFT, entry >> CLASS_SHIFT & CLASS_MASK
        counts[0, label] -= weight
        scan.unlisted[label] -= 1
        if rank == MISSING_RANK:
            scan.missing[label] += weight
            continue
        if rank != line_rank:
            line, line_rank = line + 1, rank
            scan.values[line] = distinct[rank]
            for other in range(classes):
                counts[line, other] = 0
        counts[line, label] += weight
    scan.values[0], begin = distinct[0], 1
    for label in range(classes):
        if scan.unlisted[label]:
            begin = 0
        else:
            counts[0, label] = 0  # not what rounding left
    return begin, line + 1
