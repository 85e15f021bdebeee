"""Each waiting node's sorted lists, which are dealt to its children without sorting again.

A node's block holds where each list begins, where the last ends, and then the lists. Blocks are
stacked in the two halves of one array, and children go in the half that their parent is not in.
"""

from typing import NamedTuple

from fitbench.engine.learners.tree.kernels import INDEX, Array, kernel
from fitbench.engine.learners.tree.kernels.routing import UNKNOWN, Nodes, RowBuffer
from fitbench.engine.learners.tree.kernels.splitting import MISSING_RANK, RANK_SHIFT, ROW_MASK

GAP = 1e-5  # values no further apart than this count as equal
TINY_SPAN = 1e-3
_BIN = 0  # the one place where the entries of leaves are dropped


class Sorted(NamedTuple):
    """A table's columns. A nominal one has no entries and no distinct values."""

    entries: Array
    entry_starts: Array
    distinct: Array
    distinct_starts: Array
    crowds: Array  # the most steps in rank that fit within GAP
    is_fine: Array  # some values are within TINY_SPAN


class Lists(NamedTuple):
    """The sorted lists of the nodes that wait to be split."""

    columns: Array  # those listed
    entries: Array
    blocks: Array  # by node
    heights: Array  # of the two halves
    steps: Array  # by branch: 1, or 0 for a leaf
    gaps: Array  # by list


@kernel
def list_start(lists: Lists, node: int, position: int) -> int:
    """Where the node's list at this position begins, which is where the one before it ends."""
    return lists.entries[lists.blocks[node] + position]


@kernel
def list_root(lists: Lists, table: Sorted, is_labelled: Array, size: int) -> None:
    """Filter the table's lists. `is_labelled` is 1 for each of the root's `size` rows."""
    block = _BIN + 1
    lists.blocks[0] = block
    lists.heights[1] = len(lists.entries) // 2
    free = block + len(lists.columns) + 1
    lists.entries[block] = free
    for position, column in enumerate(lists.columns):
        target, kept = lists.entries[free:], 0
        for entry in table.entries[table.entry_starts[column] : table.entry_starts[column + 1]]:
            target[kept] = entry
            kept += int(is_labelled[entry & ROW_MASK])
        free += kept
        lists.entries[block + position + 1] = free
        span = TINY_SPAN
        if table.is_fine[column]:
            distinct = table.distinct[table.distinct_starts[column] :]
            span = _middle_span(target[:kept], distinct, kept < size)
        lists.gaps[position] = GAP if span >= TINY_SPAN else GAP * span


@kernel
def _middle_span(entries: Array, distinct: Array, has_lowest: bool) -> float:
    """Of the middle half of the distinct values."""
    start = 0 if has_lowest else -1
    last, previous = start, 0
    for entry in entries:
        rank = entry >> RANK_SHIFT
        if rank != previous and rank != MISSING_RANK:
            last, previous = last + 1, rank
    seen, previous = start, 0
    low = high = 0
    for entry in entries:
        rank = entry >> RANK_SHIFT
        if rank != previous and rank != MISSING_RANK:
            seen, previous = seen + 1, rank
            low = rank if seen <= last // 4 else low
            high = rank if seen <= last - last // 4 else high
    return 2 * (distinct[high] / 2 - distinct[low] / 2)


@kernel
def release(lists: Lists, node: int) -> int:
    """Give back the node's block, which is the top one of its half. Gives the other half."""
    half = 1 if lists.blocks[node] >= len(lists.entries) // 2 else 0
    lists.heights[half] = lists.blocks[node]
    return 1 - half


@kernel
def partition(lists: Lists, nodes: Nodes, buffer: RowBuffer, node: int) -> bool:
    """Give lists to the children whose `steps` is 1, as the node's rows were just routed."""
    half, count = release(lists, node), len(lists.columns)
    first, width = nodes.firsts[node], nodes.widths[node]
    listed = list_start(lists, node, count) - lists.blocks[node]
    for branch in range(width):
        child = first + branch
        buffer.cursors[branch] = _BIN
        if lists.steps[branch]:
            block = lists.heights[half]
            lists.blocks[child] = block
            lists.entries[block] = buffer.cursors[branch] = block + count + 1
            most = min(listed, count * (buffer.ends[child] - buffer.starts[child]))
            lists.heights[half] = buffer.cursors[branch] + most + 1
            if lists.heights[half] + count + 1 >= len(lists.entries) // 2 * (half + 1):
                return False
    size = buffer.ends[node] - buffer.starts[node]
    for position in range(count):
        start, end = list_start(lists, node, position), list_start(lists, node, position + 1)
        entries = lists.entries[start:end]
        if _varies(entries, size):
            _partition_list(entries, lists, buffer, width)
        for branch in range(width):
            if lists.steps[branch]:
                lists.entries[lists.blocks[first + branch] + position + 1] = buffer.cursors[branch]
    return True


@kernel
def _varies(entries: Array, size: int) -> bool:
    if not len(entries) or entries[0] >> RANK_SHIFT == MISSING_RANK:
        return False
    return len(entries) < size or entries[0] >> RANK_SHIFT != entries[size - 1] >> RANK_SHIFT


@kernel
def _partition_list(entries: Array, lists: Lists, buffer: RowBuffer, width: int) -> None:
    target, cursors, steps = lists.entries, buffer.cursors, lists.steps
    if width == 2 and buffer.shares[0] and buffer.shares[1]:
        # Write to both and advance one: nothing for the processor to guess or to wait for.
        first, second, first_step, second_step = cursors[0], cursors[1], steps[0], steps[1]
        for entry in entries:
            branch = buffer.branches[entry & ROW_MASK]
            target[first & INDEX] = target[second & INDEX] = entry
            first += (branch - 1) >> 1 & first_step  # for 0 and UNKNOWN
            second += branch & second_step  # for 1 and UNKNOWN
        cursors[0], cursors[1] = first, second
        return
    for entry in entries:
        branch = buffer.branches[entry & ROW_MASK]
        if branch > UNKNOWN:
            place = cursors[branch]
            target[place], cursors[branch] = entry, place + steps[branch]
            continue
        for branch in range(width):
            if buffer.shares[branch]:
                target[cursors[branch]] = entry
                cursors[branch] += steps[branch]
