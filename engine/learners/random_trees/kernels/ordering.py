"""Sorting a node's rows by one column. A key is a row's rank there, packed above its number."""

from typing import Any

from fitbench.engine.learners.random_trees.kernels import KERNELS

RANK_SHIFT = 32
ROW_MASK = (1 << RANK_SHIFT) - 1
DIGIT_BITS = 11  # at the most
FEW, SOME = 10, 256  # rows: few are only inserted, and some are dealt once before that


@KERNELS.kernel
def sort_keys(lines: Any, count: int, tallies: Any, low: int, high: int) -> int:
    """Sort so many keys of the first of two lines by rank, which runs from `low` to `high`.

    Gives the line in which they end up.
    """
    line = 0
    if count > FEW:
        bits = _bit_length(high - low)
        digit = min(bits, _bit_length(count), DIGIT_BITS)
        unsorted = bits - digit if count <= SOME else 0
        for shift in range(RANK_SHIFT + unsorted, RANK_SHIFT + bits, digit):
            keys, dealt = lines[line, :count], lines[1 - line]
            _deal(keys, dealt, tallies[: 1 << digit], low << RANK_SHIFT, shift)
            line = 1 - line
        if not unsorted:
            return line
    _sort_by_insertion(lines[line, :count])
    return line


@KERNELS.kernel
def _sort_by_insertion(keys: Any) -> None:
    for last in range(1, len(keys)):
        key, place = keys[last], last
        while place and keys[(place - 1) & ROW_MASK] > key | ROW_MASK:
            keys[place & ROW_MASK] = keys[(place - 1) & ROW_MASK]
            place -= 1
        keys[place & ROW_MASK] = key  # masks spare the checks for a negative index


@KERNELS.kernel
def _bit_length(number: int) -> int:
    bits = 0
    while number >> bits:
        bits += 1
    return bits


@KERNELS.kernel
def _deal(keys: Any, dealt: Any, tallies: Any, least: int, shift: int) -> None:
    """One pass of a radix sort, by a digit with as many values as there are `tallies`."""
    mask = (len(tallies) - 1) & ROW_MASK
    for digit in range(len(tallies)):
        tallies[digit] = 0
    for key in keys:
        tallies[(key - least) >> shift & mask] += 1
    start = 0
    for digit in range(len(tallies)):
        count = tallies[digit]
        tallies[digit] = start
        start += count
    for key in keys:
        digit = (key - least) >> shift & mask
        place = tallies[digit]
        dealt[place & ROW_MASK], tallies[digit] = key, place + 1
