"""Growing a tree, depth first."""

import math
from typing import NamedTuple

from fitbench.engine.learners.tree.kernels import OUT_OF_ROOM, SLACK, Array, kernel
from fitbench.engine.learners.tree.kernels.lists import (
    Lists,
    Sorted,
    list_root,
    list_start,
    partition,
    release,
)
from fitbench.engine.learners.tree.kernels.routing import (
    Nodes,
    RowBuffer,
    route,
    tally,
    weight_and_errors,
)
from fitbench.engine.learners.tree.kernels.splitting import (
    GAIN,
    IS_CANDIDATE,
    MIDPOINT,
    MISSING_RANK,
    RANK_SHIFT,
    ROW_MASK,
    SPLIT_INFORMATION,
    Here,
    Scratch,
    SplitRules,
    offer_nominal,
    offer_numeric,
    offer_one_label,
)

NOT_RECORDED = -1


class Inputs(NamedTuple):
    """The attributes that a tree may test, and the rows that it learns from."""

    columns: Array
    labels: Array  # by input: how many, or −1 for a numeric one
    is_averaged: Array  # by input: whether its gain counts towards the average
    places: Array  # by input: its list, or its column of `cells`
    nominal: Array  # the columns of `cells` in use
    cells: Array  # rows × nominal attributes: where the row's label begins in the histogram
    cell_starts: Array
    in_sample: Array  # by row
    is_labelled: Array  # by row: it has a class and a weight too


class CandidateSplits(NamedTuple):
    """Every input's offer at the nodes of at least `least_weight`, while there is room."""

    offers: Array  # candidates × inputs × figures; the last entry is scratch space
    of_node: Array
    gains: Array  # by node: the winner's
    depths: Array  # by node
    least_weight: float


@kernel
def grow(
    table: Sorted,
    inputs: Inputs,
    rules: SplitRules,
    nodes: Nodes,
    buffer: RowBuffer,
    lists: Lists,
    scratch: Scratch,
    candidates: CandidateSplits,
) -> int:
    """Grow from the root's rows. Gives the number of nodes."""
    list_root(lists, table, inputs.is_labelled, buffer.ends[0])
    buffer.stack[0], size, recorded = 0, 1, 0
    candidates.depths[0] = 0
    height = 1 if _open_leaf(nodes, buffer, candidates, 0, rules) else 0
    while height:
        height -= 1
        node = buffer.stack[height]
        offers = candidates.offers[len(candidates.offers) - 1]
        weight, _ = weight_and_errors(nodes.counts[node])
        if weight >= candidates.least_weight and recorded + 1 < len(candidates.offers):
            offers, candidates.of_node[node] = candidates.offers[recorded], recorded
            recorded += 1
        winner = choose_test(table, inputs, rules, nodes, buffer, lists, scratch, node, offers)
        if winner < 0:
            release(lists, node)
            continue
        width = nodes.widths[node]
        nodes.firsts[node], candidates.gains[node] = size, offers[winner, GAIN]
        if size + width > len(nodes.tests) or not route(nodes, buffer, node):
            return OUT_OF_ROOM
        waiting = height
        for branch in range(width):
            candidates.depths[size + branch] = candidates.depths[node] + 1
            can_split = _open_leaf(nodes, buffer, candidates, size + branch, rules)
            buffer.stack[height], lists.steps[branch] = size + branch, 1 if can_split else 0
            height += lists.steps[branch]
        size += width
        if height == waiting:
            release(lists, node)
        elif not partition(lists, nodes, buffer, node):
            return OUT_OF_ROOM
    return size


@kernel
def _open_leaf(
    nodes: Nodes, buffer: RowBuffer, candidates: CandidateSplits, node: int, rules: SplitRules
) -> bool:
    """Start a node as a leaf. True if it may be split."""
    candidates.gains[node], candidates.of_node[node] = 0, NOT_RECORDED
    return start_leaf(nodes, buffer, node, rules) and candidates.depths[node] < rules.max_depth


@kernel
def start_leaf(nodes: Nodes, buffer: RowBuffer, node: int, rules: SplitRules) -> bool:
    """Make a node a leaf of its rows. True if they are enough to split, and of several classes."""
    nodes.tests[node] = nodes.firsts[node] = nodes.widths[node] = 0
    nodes.thresholds[node], nodes.by_equality[node] = 0, False
    tally(buffer, node, nodes.counts[node])
    weight, errors = weight_and_errors(nodes.counts[node])
    return weight >= 2 * rules.min_leaf - SLACK and errors > SLACK


@kernel
def choose_test(
    table: Sorted,
    inputs: Inputs,
    rules: SplitRules,
    nodes: Nodes,
    buffer: RowBuffer,
    lists: Lists,
    scratch: Scratch,
    node: int,
    offers: Array,
) -> int:
    """Give the node the best test and its width. Gives that input's position, or −1 for none."""
    here = _survey(nodes, buffer, node, inputs, scratch)
    _collect_offers(offers, table, inputs, rules, buffer, lists, scratch, node, here)
    winner = _winner(offers, inputs.is_averaged, rules.by_ratio)
    if winner < 0:
        return winner
    column, labels, cut = inputs.columns[winner], inputs.labels[winner], offers[winner, MIDPOINT]
    nodes.tests[node] = column
    nodes.widths[node] = labels if math.isnan(cut) else 2
    nodes.thresholds[node] = _threshold(table, inputs, column, cut) if labels < 0 else cut
    nodes.by_equality[node] = labels >= 0 and rules.binary
    return winner


@kernel
def _survey(nodes: Nodes, buffer: RowBuffer, node: int, inputs: Inputs, scratch: Scratch) -> Here:
    """Note the rows' weights, and count all the nominal attributes, in one pass."""
    whole, counts, present, weight = True, nodes.counts[node], 0, 0.0
    for place in range(buffer.starts[node], buffer.ends[node]):
        row, part = buffer.rows[place], buffer.weights[place]
        scratch.weights[row] = part
        whole = whole and part == 1
        cells, histogram = inputs.cells[row], scratch.histogram[buffer.classes[row] :]
        for column in inputs.nominal:
            histogram[cells[column]] += part
    for label in range(len(counts)):
        if counts[label]:
            scratch.present[present] = label
            present += 1
            weight += counts[label]
    return Here(counts, present, buffer.ends[node] - buffer.starts[node], weight, whole)


@kernel
def _collect_offers(
    offers: Array,
    table: Sorted,
    inputs: Inputs,
    rules: SplitRules,
    buffer: RowBuffer,
    lists: Lists,
    scratch: Scratch,
    node: int,
    here: Here,
) -> None:
    rows = buffer.rows[buffer.starts[node] : buffer.ends[node]]
    for position, column in enumerate(inputs.columns):
        labels, place = inputs.labels[position], inputs.places[position]
        gain, information, midpoint, is_candidate = 0.0, 0.0, math.nan, False
        if labels >= 0 and rules.binary:
            start = inputs.cell_starts[place]
            gain, information, midpoint = offer_one_label(start, labels, here, rules, scratch)
            is_candidate = not math.isnan(midpoint)
        elif labels >= 0:
            start, cells = inputs.cell_starts[place], inputs.cells[:, place]
            gain, information, is_candidate = offer_nominal(
                start, labels, cells, rows, here, rules, scratch
            )
        elif list_start(lists, node, place) < list_start(lists, node, place + 1):
            begin, end = list_start(lists, node, place), list_start(lists, node, place + 1)
            entries, crowd = lists.entries[begin:end], table.crowds[column]
            distinct = table.distinct[table.distinct_starts[column] :]
            gain, information, midpoint = offer_numeric(
                entries, distinct, crowd, lists.gaps[place], here, rules, scratch
            )
            is_candidate = gain > SLACK
        offers[position, GAIN], offers[position, SPLIT_INFORMATION] = gain, information
        offers[position, MIDPOINT], offers[position, IS_CANDIDATE] = midpoint, is_candidate


@kernel
def _winner(offers: Array, is_averaged: Array, by_ratio: bool) -> int:
    """By gain ratio, among those of at least average gain; or else simply by gain."""
    total, count = 0.0, 0
    for position in range(len(offers)):
        if offers[position, IS_CANDIDATE] and is_averaged[position]:
            total += offers[position, GAIN]
            count += 1
    if by_ratio and not count:
        return -1
    winner, best = -1, 0.0
    for position in range(len(offers)):
        merit, information = offers[position, GAIN], offers[position, SPLIT_INFORMATION]
        if by_ratio:
            enough = merit >= total / count - 1e-3 and information > 0
            merit = merit / information if enough else 0.0
        if offers[position, IS_CANDIDATE] and merit > best + SLACK:
            winner, best = position, merit
    return winner


@kernel
def _threshold(table: Sorted, inputs: Inputs, column: int, midpoint: float) -> float:
    """The largest value among all the training rows that does not exceed the midpoint."""
    entries = table.entries[table.entry_starts[column] : table.entry_starts[column + 1]]
    distinct, low, high = table.distinct[table.distinct_starts[column] :], 0, len(entries)
    while low < high:
        middle = (low + high) // 2
        rank = entries[middle] >> RANK_SHIFT
        if rank != MISSING_RANK and distinct[rank] <= midpoint:
            low = middle + 1
        else:
            high = middle
    while low and not inputs.in_sample[entries[low - 1] & ROW_MASK]:
        low -= 1
    return distinct[entries[low - 1] >> RANK_SHIFT if low else 0]
