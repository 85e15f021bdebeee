"""Nodes, and how rows go down them."""

import math
from typing import NamedTuple

from fitbench.engine.learners.tree.kernels import INDEX, KERNELS, OUT_OF_ROOM, SLACK, Array, kernel

UNKNOWN = -1


class Nodes(NamedTuple):
    """The root is 0. A node's children are consecutive, and come after it."""

    tests: Array  # the table's column
    thresholds: Array  # NaN for a test with a branch for each label
    firsts: Array  # child
    widths: Array  # the number of children; 0 for a leaf
    counts: Array  # nodes × classes
    by_equality: Array  # the test is “= label” against “!= label”, and its threshold is the label


class RowBuffer(NamedTuple):
    """The rows at the nodes being worked on, with their weights there."""

    values: Array  # the table's columns × rows
    classes: Array  # by row
    branches: Array  # by row: where the last test sent it
    rows: Array  # a node's are rows[starts[node] : ends[node]]
    weights: Array
    starts: Array
    ends: Array
    tops: Array  # by node: where the free part of `rows` begins
    stack: Array  # of nodes
    shares: Array  # by branch: its part of a row with an unknown value
    cursors: Array  # by branch


@kernel
def branch_of(value: float, threshold: float, width: int, by_equality: bool) -> int:
    """The branch of a test that a value takes, or UNKNOWN."""
    if math.isnan(value):
        return UNKNOWN
    if math.isnan(threshold):
        return int(value) if 0 <= value < width else UNKNOWN
    if by_equality:
        return 0 if value == threshold else 1
    return 1 if value > threshold else 0


@KERNELS.large_kernel
def route(nodes: Nodes, buffer: RowBuffer, node: int) -> bool:
    """Partition a node's rows among its children. False if the buffer is full."""
    start, end, top = buffer.starts[node], buffer.ends[node], buffer.tops[node]
    first, width = nodes.firsts[node], nodes.widths[node]
    unknown = _find_branches(nodes, buffer, node)
    free = top
    for branch in range(width):
        size = buffer.cursors[branch] + (unknown if buffer.shares[branch] else 0)
        buffer.starts[first + branch] = buffer.cursors[branch] = free
        free += size
        buffer.ends[first + branch] = free
    if free > len(buffer.rows):
        return False
    for place in range(start, end):
        row, weight = buffer.rows[place], buffer.weights[place]
        if buffer.branches[row] != UNKNOWN:
            _put(buffer, buffer.branches[row], row, weight)
            continue
        for branch in range(width):
            if buffer.shares[branch]:
                _put(buffer, branch, row, weight * buffer.shares[branch])
    shift = 0
    if not unknown:  # the children fit in their parent's place, so a deep tree needs no more room
        shift, free = top - start, top
        copy_rows(buffer, top, top + end - start, start)
    for child in range(first, first + width):
        buffer.starts[child] -= shift
        buffer.ends[child] -= shift
        buffer.tops[child] = free
    return True


@kernel
def _find_branches(nodes: Nodes, buffer: RowBuffer, node: int) -> int:
    """Fill `branches` and `shares`, and `cursors` with counts. Gives the count of unknowns."""
    column, threshold = buffer.values[nodes.tests[node]], nodes.thresholds[node]
    width, by_equality = nodes.widths[node], nodes.by_equality[node]
    unknown, known = 0, 0.0
    for branch in range(width):
        buffer.shares[branch], buffer.cursors[branch] = 0, 0
    for row in buffer.rows[buffer.starts[node] : buffer.ends[node]]:
        branch = branch_of(column[row], threshold, width, by_equality)
        buffer.branches[row] = branch
        if branch == UNKNOWN:
            unknown += 1
        else:
            buffer.cursors[branch] += 1
    if unknown:
        for place in range(buffer.starts[node], buffer.ends[node]):
            branch = buffer.branches[buffer.rows[place]]
            if branch != UNKNOWN:
                buffer.shares[branch] += buffer.weights[place]
                known += buffer.weights[place]
        for branch in range(width):
            share = buffer.shares[branch] / known if known > SLACK else 1 / width
            buffer.shares[branch] = share if share > SLACK else 0
    else:
        for branch in range(width):
            buffer.shares[branch] = 1
    return unknown


@kernel
def _put(buffer: RowBuffer, branch: int, row: int, weight: float) -> None:
    place = buffer.cursors[branch] & INDEX
    buffer.rows[place], buffer.weights[place], buffer.cursors[branch] = row, weight, place + 1


@kernel
def copy_rows(buffer: RowBuffer, start: int, end: int, target: int) -> int:
    """Copy a stretch of the buffer's rows to `target`. Gives the end of the copy."""
    rows, weights = buffer.rows[start:end], buffer.weights[start:end]
    new_rows, new_weights = buffer.rows[target:], buffer.weights[target:]
    for place in range(len(rows)):
        new_rows[place], new_weights[place] = rows[place], weights[place]
    return target + len(rows)


@kernel
def tally(buffer: RowBuffer, node: int, counts: Array) -> None:
    """Fill `counts` with the weight of each class among the node's rows."""
    for label in range(len(counts)):
        counts[label] = 0
    weights = buffer.weights[buffer.starts[node] :]
    for place, row in enumerate(buffer.rows[buffer.starts[node] : buffer.ends[node]]):
        counts[buffer.classes[row]] += weights[place]


@kernel
def weight_and_errors(counts: Array) -> tuple[float, float]:
    """The total of some class counts, and the part outside the heaviest class."""
    weight = most = 0.0
    for label in range(len(counts)):
        weight += counts[label]
        most = max(most, counts[label])
    return weight, weight - most


@kernel
def push_children(nodes: Nodes, buffer: RowBuffer, node: int, height: int) -> int:
    """Put a node's children on the stack. Gives its new height."""
    for branch in range(nodes.widths[node]):
        buffer.stack[height + branch] = nodes.firsts[node] + branch
    return height + nodes.widths[node]


@kernel
def list_reached(nodes: Nodes, reached: Array) -> int:
    """List the nodes that the root leads to, level by level. Gives their number."""
    reached[0], count, place = 0, 1, 0
    while place < count:
        node = reached[place]
        for branch in range(nodes.widths[node]):
            reached[count + branch] = nodes.firsts[node] + branch
        count += nodes.widths[node]
        place += 1
    return count


@kernel
def recount(nodes: Nodes, buffer: RowBuffer) -> int:
    """Replace every node's counts with those of the root's rows."""
    buffer.stack[0], height = 0, 1
    while height:
        height -= 1
        node = buffer.stack[height]
        tally(buffer, node, nodes.counts[node])
        if nodes.widths[node] and not route(nodes, buffer, node):
            return OUT_OF_ROOM
        height = push_children(nodes, buffer, node, height)
    return 0


@kernel
def answer(
    nodes: Nodes,
    totals: Array,
    values: Array,
    rows: Array,
    shares: Array,
    stack: Array,
    parts: Array,
) -> int:
    """Add each row's probabilities to `shares`.

    Here `nodes.counts` are each node's probabilities, and `totals` its weight.
    """
    for place in range(len(rows)):
        stack[0], parts[0], height = 0, 1.0, 1
        while height:
            height -= 1
            part = parts[height]
            node, stuck = _descend(nodes, totals, values, rows[place], stack[height])
            if not stuck:
                for label in range(shares.shape[1]):
                    shares[place, label] += part * nodes.counts[node, label]
                continue
            for child in range(nodes.firsts[node], nodes.firsts[node] + nodes.widths[node]):
                if totals[child] > SLACK:
                    stack[height], parts[height] = child, part * totals[child] / totals[node]
                    height += 1
    return 0


@kernel
def _descend(nodes: Nodes, totals: Array, values: Array, row: int, node: int) -> tuple[int, bool]:
    """To a leaf, an empty leaf's parent, or (and then True) a test of an unknown value."""
    while nodes.widths[node]:
        value = values[nodes.tests[node], row]
        branch = branch_of(
            value, nodes.thresholds[node], nodes.widths[node], nodes.by_equality[node]
        )
        if branch == UNKNOWN:
            return node, True
        if totals[nodes.firsts[node] + branch] <= SLACK:
            break
        node = nodes.firsts[node] + branch
    return node, False
