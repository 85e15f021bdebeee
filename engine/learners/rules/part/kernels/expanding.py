"""A partial tree, which expands one branch at a time and stops at the first that is no leaf.

Only the nodes on the path being expanded have sorted lists. Each one's follow its parent's.
"""

import math
from typing import NamedTuple

from fitbench.engine.learners.rules.part.kernels import kernel
from fitbench.engine.learners.tree.kernels import INDEX, OUT_OF_ROOM, SLACK, Array
from fitbench.engine.learners.tree.kernels.growing import Inputs, choose_test, start_leaf
from fitbench.engine.learners.tree.kernels.lists import Lists, Sorted, list_root, list_start
from fitbench.engine.learners.tree.kernels.pruning import MARGIN, upper_limit
from fitbench.engine.learners.tree.kernels.routing import (
    Nodes,
    RowBuffer,
    route,
    weight_and_errors,
)
from fitbench.engine.learners.tree.kernels.splitting import ROW_MASK, Scratch, SplitRules

NONE = -1


class Expansion(NamedTuple):
    """The state of a partial tree."""

    confidence: float
    z: float
    parents: Array  # these five are by node
    can_split: Array
    entropies: Array  # infinite for a branch that is too light, or has had its turn
    weights: Array
    best_leaves: Array  # the heaviest expanded leaf below; NONE until the node is finished
    marks: Array  # by row; all zero between uses
    offers: Array


@kernel
def best_leaf(
    table: Sorted,
    inputs: Inputs,
    rules: SplitRules,
    nodes: Nodes,
    buffer: RowBuffer,
    lists: Lists,
    scratch: Scratch,
    state: Expansion,
    is_first: bool,
) -> int:
    """Build a partial tree on the root's rows, and give the leaf whose path is the next rule."""
    if is_first:
        list_root(lists, table, inputs.is_labelled, buffer.ends[0])
    _start(nodes, buffer, rules, state, 0, 0)
    node, size = 0, 1
    while True:
        if state.can_split[node]:
            if not _inherit_lists(lists, buffer, state, node):
                return OUT_OF_ROOM
            choose_test(table, inputs, rules, nodes, buffer, lists, scratch, node, state.offers)
        if nodes.widths[node]:
            nodes.firsts[node] = size
            size += nodes.widths[node]
            if size > len(nodes.tests) or not route(nodes, buffer, node):
                return OUT_OF_ROOM
            for child in range(nodes.firsts[node], size):
                _start(nodes, buffer, rules, state, child, node)
        node = _next_to_expand(nodes, state, node)
        if node == NONE:
            return state.best_leaves[0]


@kernel
def _start(
    nodes: Nodes, buffer: RowBuffer, rules: SplitRules, state: Expansion, node: int, parent: int
) -> None:
    state.can_split[node] = start_leaf(nodes, buffer, node, rules)
    weight, _ = weight_and_errors(nodes.counts[node])
    state.parents[node], state.weights[node], state.best_leaves[node] = parent, weight, NONE
    entropy = 0.0
    for count in nodes.counts[node]:
        if count > SLACK:
            entropy -= count / weight * math.log2(count / weight)
    state.entropies[node] = entropy if weight >= rules.min_leaf - SLACK else math.inf


@kernel
def _inherit_lists(lists: Lists, buffer: RowBuffer, state: Expansion, node: int) -> bool:
    """Filter the parent's lists. The root filters its own, to drop the rows already covered."""
    parent, count = state.parents[node], len(lists.columns)
    start, last = list_start(lists, parent, 0), list_start(lists, parent, count)
    block = last if node else lists.blocks[0]
    free = block + count + 1
    if free + last - start >= len(lists.entries):
        return False
    rows, entries, marks = (
        buffer.rows[buffer.starts[node] : buffer.ends[node]],
        lists.entries,
        state.marks,
    )
    for row in rows:
        marks[row] = 1
    lists.blocks[node], entries[block] = block, free
    for position in range(count):
        end = list_start(lists, parent, position + 1)
        for entry in entries[start:end]:
            entries[free & INDEX] = entry
            free += int(marks[entry & ROW_MASK])
        entries[block + position + 1], start = free, end
    for row in rows:
        marks[row] = 0
    return True


@kernel
def _next_to_expand(nodes: Nodes, state: Expansion, node: int) -> int:
    """Finish nodes from this one upward until one has a branch to expand. NONE ends the tree."""
    only_leaves = True  # all the node's branches that were expanded ended as leaves
    while True:
        if only_leaves and nodes.widths[node]:
            child = _purest_branch(nodes, state, node)
            if child != NONE:
                state.entropies[child] = math.inf
                return child
            _prune(nodes, state, node)
        state.best_leaves[node] = _heaviest_leaf(nodes, state, node)
        if not node:
            return NONE
        only_leaves = nodes.widths[node] == 0
        node = state.parents[node]


@kernel
def _purest_branch(nodes: Nodes, state: Expansion, node: int) -> int:
    purest, least = NONE, math.inf
    for child in range(nodes.firsts[node], nodes.firsts[node] + nodes.widths[node]):
        if state.entropies[child] <= SLACK:
            return child
        if state.entropies[child] < least - SLACK:
            purest, least = child, state.entropies[child]
    return purest


@kernel
def _prune(nodes: Nodes, state: Expansion, node: int) -> None:
    as_tree = 0.0
    for child in range(nodes.firsts[node], nodes.firsts[node] + nodes.widths[node]):
        as_tree += upper_limit(nodes.counts[child], state.confidence, state.z)
    if upper_limit(nodes.counts[node], state.confidence, state.z) <= as_tree + MARGIN + SLACK:
        nodes.widths[node] = 0


@kernel
def _heaviest_leaf(nodes: Nodes, state: Expansion, node: int) -> int:
    heaviest, most = node, 0.0
    for child in range(nodes.firsts[node], nodes.firsts[node] + nodes.widths[node]):
        leaf = state.best_leaves[child]
        if leaf != NONE and state.weights[leaf] > most + SLACK:
            heaviest, most = leaf, state.weights[leaf]
    return heaviest
