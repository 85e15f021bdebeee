"""Growing a tree level by level, by Gini's index, from a few drawn columns at each node.

A split's *purity* is the sum, over its two sides, of the squared class weights over their total.
"""

from typing import Any, NamedTuple

from fitbench.engine.learners.random_trees.kernels import KERNELS
from fitbench.engine.learners.random_trees.kernels.ordering import RANK_SHIFT, ROW_MASK, sort_keys

MULTIPLIER, MODULUS = 48_271, 2**31 - 1  # Park and Miller's random numbers
CONSTANT = -1  # a column on which a node's rows all agree


class Bag(NamedTuple):
    """The rows that a tree learns from."""

    values: Any  # columns × all the training rows
    ranks: Any  # likewise: each value's place among its column's distinct ones
    classes: Any  # by training row
    times: Any  # by training row: how often it was drawn
    rows: Any  # those drawn, each once; growing brings each node's together


class Nodes(NamedTuple):
    """Room for a tree. The root is 0."""

    children: Any  # nodes × (low, high); a leaf is its own child
    tests: Any
    thresholds: Any
    depths: Any
    spans: Any  # nodes × (start, end), in `Bag.rows`
    vote_counts: Any  # by node: the classes in a leaf, and 0 for a test
    vote_classes: Any  # these two list each leaf's in turn
    vote_weights: Any


class Scratch(NamedTuple):
    """Scratch space for one node."""

    columns: Any  # all of them, in the order last drawn
    keys: Any  # two lines, each with room for all the rows
    tallies: Any
    present: Any  # the node's classes
    totals: Any  # these two are by class; `totals` is zero between nodes
    below: Any


@KERNELS.kernel
def grow(bag: Bag, nodes: Nodes, scratch: Scratch, tried: int, max_depth: int, state: int) -> int:
    """Gives the number of nodes. `state` seeds the draws, and lies between 0 and MODULUS."""
    nodes.spans[0, 0], nodes.spans[0, 1], nodes.depths[0] = 0, len(bag.rows), 0
    node, size, votes, columns = 0, 1, 0, scratch.columns
    while node < size:
        start, end = nodes.spans[node, 0], nodes.spans[node, 1]
        rows = bag.rows[start:end]
        classes, weight, squares = _survey(rows, bag, scratch)
        present = scratch.present[:classes]
        best, winner, under, over = 0.0, -1, 0, 0
        can_split = len(present) > 1 and nodes.depths[node] < max_depth
        for turn in range(len(columns) if can_split else 0):
            if turn >= tried and winner >= 0:  # more are drawn only if none has varied
                break
            state = state * MULTIPLIER % MODULUS
            drawn = turn + (state * (len(columns) - turn) >> 31)
            column = columns[drawn]
            columns[drawn], columns[turn] = columns[turn], column
            line = _put_in_order(rows, bag.ranks[column], scratch)
            if line == CONSTANT:
                continue
            keys = scratch.keys[line, : len(rows)]
            purity, place = _best_cut(keys, present, weight, squares, best, bag, scratch)
            if place:
                best, winner = purity, column
                under, over = keys[place - 1] & ROW_MASK, keys[place] & ROW_MASK
        if winner < 0:
            _make_leaf(nodes, node, votes, present, weight, scratch)
            votes += len(present)
        else:
            values, ranks = bag.values[winner], bag.ranks[winner]
            nodes.tests[node], nodes.vote_counts[node] = winner, 0
            nodes.thresholds[node] = values[under] / 2 + values[over] / 2
            _add_children(nodes, node, size, start + _partition(rows, ranks, ranks[under]))
            size += 2
        for label in present:
            scratch.totals[label] = 0
        node += 1
    return size


@KERNELS.kernel
def _survey(rows: Any, bag: Bag, scratch: Scratch) -> tuple[int, float, float]:
    """Fill `totals`. Gives the number of classes, and the sums of their weights and squares."""
    count = 0
    for row in rows:
        label = bag.classes[row]
        if not scratch.totals[label]:
            scratch.present[count] = label
            count += 1
        scratch.totals[label] += bag.times[row]
    weight = squares = 0.0
    for label in scratch.present[:count]:
        weight += scratch.totals[label]
        squares += scratch.totals[label] ** 2
    return count, weight, squares


@KERNELS.kernel
def _put_in_order(rows: Any, ranks: Any, scratch: Scratch) -> int:
    """Gives the line of `scratch.keys` that holds the rows' sorted keys, or CONSTANT."""
    keys, low, high = scratch.keys[0], ROW_MASK, 0
    for place in range(len(rows)):
        rank = ranks[rows[place]] & ROW_MASK
        keys[place] = rank << RANK_SHIFT | rows[place]
        low, high = min(low, rank), max(high, rank)
    if low == high:
        return CONSTANT
    return sort_keys(scratch.keys, len(rows), scratch.tallies, low, high)


@KERNELS.kernel
def _best_cut(
    keys: Any, present: Any, weight: float, squares: float, best: float, bag: Bag, scratch: Scratch
) -> tuple[float, int]:
    """The highest purity and the place of the first key above its cut; 0 if none beats `best`."""
    for label in present:
        scratch.below[label] = 0
    found, below, squares_below, squares_above = 0, 0.0, 0.0, squares
    for place in range(len(keys) - 1):
        row = keys[place] & ROW_MASK
        label, moved = bag.classes[row], bag.times[row]
        before = scratch.below[label]
        scratch.below[label] = before + moved
        squares_below += moved * (2 * before + moved)
        squares_above -= moved * (2 * (scratch.totals[label] - before) - moved)
        below += moved
        above = weight - below
        scaled = squares_below * above + squares_above * below  # spares two divisions
        if (scaled > best * below * above) & (keys[place] ^ keys[place + 1] > ROW_MASK):
            best, found = scaled / (below * above), place + 1
    return best, found


@KERNELS.kernel
def _partition(rows: Any, ranks: Any, highest: int) -> int:
    """Put the rows of up to this rank first. Gives their number."""
    count = 0
    for place in range(len(rows)):
        row = rows[place]
        rows[place] = rows[count & ROW_MASK]
        rows[count & ROW_MASK] = row
        count += ranks[row] <= highest  # cheaper than a branch
    return count


@KERNELS.kernel
def _add_children(nodes: Nodes, node: int, low: int, middle: int) -> None:
    high = low + 1
    nodes.children[node, 0], nodes.children[node, 1] = low, high
    nodes.spans[low, 0], nodes.spans[low, 1] = nodes.spans[node, 0], middle
    nodes.spans[high, 0], nodes.spans[high, 1] = middle, nodes.spans[node, 1]
    nodes.depths[low] = nodes.depths[high] = nodes.depths[node] + 1


@KERNELS.kernel
def _make_leaf(
    nodes: Nodes, node: int, votes: int, present: Any, weight: float, scratch: Scratch
) -> None:
    nodes.children[node, 0] = nodes.children[node, 1] = node
    nodes.tests[node], nodes.thresholds[node], nodes.vote_counts[node] = 0, 0.0, len(present)
    for place, label in enumerate(present):
        nodes.vote_classes[votes + place] = label
        nodes.vote_weights[votes + place] = scratch.totals[label] / weight
