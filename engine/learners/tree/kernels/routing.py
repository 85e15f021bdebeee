"""Nodes, and how rows go down them."""

import math
from typing import NamedTuple

from fitbench.engine.learners.tree.kernels import INDEX, OUT_OF_ROOM, SLACK, Array, kernel

UNKNOWN = -1


class Nodes(NamedTuple):
    """The root is 0. A node's children are consecutive, and come after it."""

    tests: Array  # the table's column
    thresholds: Array  # NaN for a nominal test
    firsts: Array  # child
    widths: Array  # the number of children; 0 for a leaf
    counts: Array  # nodes × classes


class Pile(NamedTuple):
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
def branch_of(value: float, threshold: float, width: int) -> int:
    if math.isnan(value):
        return UNKNOWN
    if math.isnan(threshold):
        return int(value) if value < width else UNKNOWN
    return 1 if value > threshold else 0


@kernel
def route(nodes: Nodes, pile: Pile, node: int) -> bool:
    """Deal a node's rows to its children. False if the pile is full."""
    start, end, top = pile.starts[node], pile.ends[node], pile.tops[node]
    first, width = nodes.firsts[node], nodes.widths[node]
    unknown = _find_branches(nodes, pile, node)
    free = top
    for branch in range(width):
        size = pile.cursors[branch] + (unknown if pile.shares[branch] else 0)
        pile.starts[first + branch] = pile.cursors[branch] = free
        pile.ends[first + branch] = free = free + size
    if free > len(pile.rows):
        return False
    for place in range(start, end):
        row, weight = pile.rows[place], pile.weights[place]
        if pile.branches[row] != UNKNOWN:
            _put(pile, pile.branches[row], row, weight)
            continue
        for branch in range(width):
            if pile.shares[branch]:
                _put(pile, branch, row, weight * pile.shares[branch])
    shift = 0
    if not unknown:  # the children fit in their parent's place, so a deep tree needs no more room
        shift, free = top - start, top
        copy_rows(pile, top, top + end - start, start)
    for child in range(first, first + width):
        pile.starts[child] -= shift
        pile.ends[child] -= shift
        pile.tops[child] = free
    return True


@kernel
def _find_branches(nodes: Nodes, pile: Pile, node: int) -> int:
    """Fill `branches` and `shares`, and `cursors` with counts. Gives the count of unknowns."""
    column, threshold = pile.values[nodes.tests[node]], nodes.thresholds[node]
    width, unknown, known = nodes.widths[node], 0, 0.0
    for branch in range(width):
        pile.shares[branch], pile.cursors[branch] = 0, 0
    for row in pile.rows[pile.starts[node] : pile.ends[node]]:
        pile.branches[row] = branch = branch_of(column[row], threshold, width)
        if branch == UNKNOWN:
            unknown += 1
        else:
            pile.cursors[branch] += 1
    if unknown:
        for place in range(pile.starts[node], pile.ends[node]):
            branch = pile.branches[pile.rows[place]]
            if branch != UNKNOWN:
                pile.shares[branch] += pile.weights[place]
                known += pile.weights[place]
        for branch in range(width):
            share = pile.shares[branch] / known if known > SLACK else 1 / width
            pile.shares[branch] = share if share > SLACK else 0
    else:
        for branch in range(width):
            pile.shares[branch] = 1
    return unknown


@kernel
def _put(pile: Pile, branch: int, row: int, weight: float) -> None:
    place = pile.cursors[branch] & INDEX
    pile.rows[place], pile.weights[place], pile.cursors[branch] = row, weight, place + 1


@kernel
def copy_rows(pile: Pile, start: int, end: int, target: int) -> int:
    """Gives the end of the copy."""
    rows, weights = pile.rows[start:end], pile.weights[start:end]
    new_rows, new_weights = pile.rows[target:], pile.weights[target:]
    for place in range(len(rows)):
        new_rows[place], new_weights[place] = rows[place], weights[place]
    return target + len(rows)


@kernel
def tally(pile: Pile, node: int, counts: Array) -> None:
    for label in range(len(counts)):
        counts[label] = 0
    weights = pile.weights[pile.starts[node] :]
    for place, row in enumerate(pile.rows[pile.starts[node] : pile.ends[node]]):
        counts[pile.classes[row]] += weights[place]


@kernel
def weight_and_errors(counts: Array) -> tuple[float, float]:
    weight = most = 0.0
    for label in range(len(counts)):
        weight, most = weight + counts[label], max(most, counts[label])
    return weight, weight - most


@kernel
def push_children(nodes: Nodes, pile: Pile, node: int, height: int) -> int:
    for branch in range(nodes.widths[node]):
        pile.stack[height + branch] = nodes.firsts[node] + branch
    return height + nodes.widths[node]


@kernel
def recount(nodes: Nodes, pile: Pile) -> int:
    """Replace every node's counts with those of the root's rows."""
    pile.stack[0], height = 0, 1
    while height:
        height -= 1
        node = pile.stack[height]
        tally(pile, node, nodes.counts[node])
        if nodes.widths[node] and not route(nodes, pile, node):
            return OUT_OF_ROOM
        height = push_children(nodes, pile, node, height)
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
    """Add each row's class shares to `shares`. `totals` are the nodes' weights."""
    for place in range(len(rows)):
        stack[0], parts[0], height = 0, 1.0, 1
        while height:
            height -= 1
            part = parts[height]
            node, stuck = _descend(nodes, totals, values, rows[place], stack[height])
            if not stuck:
                for label in range(shares.shape[1]):
                    shares[place, label] += part * nodes.counts[node, label] / totals[node]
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
        branch = branch_of(value, nodes.thresholds[node], nodes.widths[node])
        if branch == UNKNOWN:
            return node, True
        if totals[nodes.firsts[node] + branch] <= SLACK:
            break
        node = nodes.firsts[node] + branch
    return node, False
