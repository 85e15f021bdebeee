"""Pruning from the leaves up, with a record of each decision."""

import math
from typing import NamedTuple

from fitbench.engine.learners.tree.kernels import OUT_OF_ROOM, SLACK, Array, kernel
from fitbench.engine.learners.tree.kernels.routing import (
    Nodes,
    RowBuffer,
    copy_rows,
    push_children,
    route,
    tally,
    weight_and_errors,
)

AS_TREE, AS_LEAF, AS_BRANCH = range(3)  # the figures behind a verdict
ROWS, ERRORS, IN_PARENT = range(3)  # a node when it was judged, and its term in its parent's sum
UNJUDGED, KEPT, PRUNED, RAISED = range(4)
MARGIN = 0.1  # in estimated errors, in favour of the smaller tree


class Record(NamedTuple):
    """What pruning decided at each node, and on what figures."""

    origins: Array  # by node: the grown node that now stands there
    verdicts: Array  # these two are by grown node
    figures: Array


class Estimates(NamedTuple):
    """The settings and working space of C4.5's pruning."""

    confidence: float
    z: float
    raising: bool
    of_subtree: Array  # by node
    is_complete: Array  # by row: it has a value for every test in the tree
    counts: Array  # scratch space, by class
    workings: Array  # by grown node: ROWS, ERRORS and IN_PARENT


@kernel
def prune_by_cost(
    nodes: Nodes, record: Record, as_leaf: Array, per_test: float, slack: float, compound: bool
) -> int:
    """Keep the subtrees that cost less than a leaf would. Gives the size of what is left.

    If `compound`, a subtree is judged as it stands after its own pruning.
    """
    figures = record.figures
    for node in range(len(as_leaf) - 1, -1, -1):
        figures[node, AS_TREE] = figures[node, AS_LEAF] = as_leaf[node]
        figures[node, AS_BRANCH] = 1  # here, the subtree's size
        if nodes.widths[node]:
            cost, size = per_test, 1.0
            for child in range(nodes.firsts[node], nodes.firsts[node] + nodes.widths[node]):
                pruned = compound and record.verdicts[child] == PRUNED
                cost += figures[child, AS_LEAF if pruned else AS_TREE]
                size += figures[child, AS_BRANCH]
            kept = as_leaf[node] > cost + slack
            record.verdicts[node] = KEPT if kept else PRUNED
            figures[node, AS_TREE] = cost
            figures[node, AS_BRANCH] = size if kept else 1.0
    return int(figures[0, AS_BRANCH])


@kernel
def _estimated_errors(counts: Array, estimates: Estimates) -> float:
    return upper_limit(counts, estimates.confidence, estimates.z)


@kernel
def upper_limit(counts: Array, confidence: float, z: float) -> float:
    """C4.5's upper limit on a leaf's errors. `z` is the normal deviate of the confidence."""
    weight, errors = weight_and_errors(counts)
    if weight <= SLACK:
        return 0.0
    if errors >= 1:
        return errors + _added_errors(weight, errors, z)
    if_none = weight * (1 - confidence ** (1 / weight))
    return errors + if_none + errors * (_added_errors(weight, 1.0, z) - if_none)


@kernel
def _added_errors(weight: float, errors: float, z: float) -> float:
    if errors + 0.5 >= weight:
        return max(weight - errors, 0.0)
    rate, square = (errors + 0.5) / weight, z * z / weight
    reach = z * math.sqrt((rate - rate * rate + square / 4) / weight)
    return weight * (rate + square / 2 + reach) / (1 + square) - errors


@kernel
def prune_by_estimate(nodes: Nodes, buffer: RowBuffer, record: Record, estimates: Estimates) -> int:
    """C4.5's pruning. On the stack, ~node waits for the node's children to be pruned."""
    buffer.stack[0], height, raised_at = 0, 1, len(buffer.stack)
    while height:
        height -= 1
        node = buffer.stack[height]
        if height < raised_at:
            raised_at = len(buffer.stack)
        if node >= 0:
            is_moved = height >= raised_at  # within a raised subtree, which has new rows
            if is_moved:
                tally(buffer, node, nodes.counts[node])
            estimates.of_subtree[node] = _estimated_errors(nodes.counts[node], estimates)
            if nodes.widths[node]:
                needs_rows = is_moved or (estimates.raising and _has_grandchildren(nodes, node))
                if needs_rows and not route(nodes, buffer, node):
                    return OUT_OF_ROOM
                buffer.stack[height] = ~node
                height = push_children(nodes, buffer, node, height + 1)
            continue
        verdict = _judge(nodes, buffer, record, estimates, ~node, height)
        if verdict == OUT_OF_ROOM:
            return OUT_OF_ROOM
        if verdict == RAISED:
            buffer.stack[height], raised_at = ~node, min(raised_at, height)
            height += 1
    return 0


@kernel
def _has_grandchildren(nodes: Nodes, node: int) -> bool:
    widths = 0
    for child in range(nodes.firsts[node], nodes.firsts[node] + nodes.widths[node]):
        widths += nodes.widths[child]
    return widths > 0


@kernel
def _judge(
    nodes: Nodes, buffer: RowBuffer, record: Record, estimates: Estimates, node: int, height: int
) -> int:
    as_leaf, as_tree, as_branch = estimates.of_subtree[node], 0.0, math.inf
    heaviest, most = 0, 0.0
    for child in range(nodes.firsts[node], nodes.firsts[node] + nodes.widths[node]):
        as_tree += estimates.of_subtree[child]
        estimates.workings[child, IN_PARENT] = estimates.of_subtree[child]
        weight, _ = weight_and_errors(nodes.counts[child])
        if weight >= most - SLACK:
            heaviest, most = child, weight
    if estimates.raising and nodes.widths[heaviest]:
        as_branch = _estimate_if_raised(nodes, buffer, estimates, node, heaviest, height)
        if as_branch == OUT_OF_ROOM:
            return OUT_OF_ROOM
    origin, verdict = record.origins[node], KEPT
    weight, errors = weight_and_errors(nodes.counts[node])
    estimates.workings[origin, ROWS], estimates.workings[origin, ERRORS] = weight, errors
    if as_leaf <= min(as_tree, as_branch) + MARGIN + SLACK:
        nodes.widths[node], verdict = 0, PRUNED
    elif as_branch <= as_tree + MARGIN + SLACK:
        nodes.tests[node], nodes.firsts[node] = nodes.tests[heaviest], nodes.firsts[heaviest]
        nodes.thresholds[node] = nodes.thresholds[heaviest]
        nodes.by_equality[node] = nodes.by_equality[heaviest]
        nodes.widths[node], verdict = nodes.widths[heaviest], RAISED
        record.origins[node] = record.origins[heaviest]
    else:
        estimates.of_subtree[node] = as_tree
    record.verdicts[origin], record.figures[origin, AS_TREE] = verdict, as_tree
    record.figures[origin, AS_LEAF], record.figures[origin, AS_BRANCH] = as_leaf, as_branch
    return verdict


@kernel
def _estimate_if_raised(
    nodes: Nodes, buffer: RowBuffer, estimates: Estimates, node: int, child: int, floor: int
) -> float:
    """The child's subtree with all the node's rows. The stack is free from `floor` up."""
    start, end, top = buffer.starts[node], buffer.ends[node], buffer.tops[node]
    if top + end - start > len(buffer.rows):
        return OUT_OF_ROOM
    # With no unknown values the child's own rows stay where they are, so only the rest are sent.
    only_new = True
    for place in range(start, end):
        if not estimates.is_complete[buffer.rows[place]]:
            only_new = False
            break
    own_start, own_end = (buffer.starts[child], buffer.ends[child]) if only_new else (end, end)
    free = copy_rows(buffer, own_end, end, copy_rows(buffer, start, own_start, top))
    buffer.starts[child], buffer.ends[child], buffer.tops[child] = top, free, free
    buffer.stack[floor], height, total = child, floor + 1, 0.0
    while height > floor:
        height -= 1
        at = buffer.stack[height]
        if buffer.starts[at] == buffer.ends[at]:
            total += estimates.of_subtree[at] if only_new else 0.0
        elif nodes.widths[at]:
            if not route(nodes, buffer, at):
                return OUT_OF_ROOM
            height = push_children(nodes, buffer, at, height)
        else:
            tally(buffer, at, estimates.counts)
            for label in range(len(estimates.counts) if only_new else 0):
                estimates.counts[label] += nodes.counts[at, label]
            total += _estimated_errors(estimates.counts, estimates)
    return total
