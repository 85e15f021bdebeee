"""The squared hinge loss, minimised by Newton's method (Keerthi and DeCoste, 2005).

Each row comes multiplied by its target, the root of twice its cost, and negated if it is of the
second class. Twice the loss is then |plane|² + Σ max(0, target − row · plane)².
"""

import math
from typing import NamedTuple

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.learners.planes.kernels import KERNELS

MOST_STEPS, MOST_HALVINGS = 200, 40


class Scratch(NamedTuple):
    """Room for the largest pair."""

    rows: Floats  # these five are by row of the pair
    targets: Floats
    shortfalls: Floats  # target − row · plane
    aimed_shortfalls: Floats  # the same for `aim`
    short_targets: Floats  # of the rows that fall short
    lines: Floats  # those rows or their columns, whichever are fewer, one after another
    factor: Floats  # these two are by line
    solution: Floats
    aim: Floats  # the plane that a whole step leads to


@KERNELS.kernel
def fit_pairs(
    rows: Floats, targets: Floats, starts: Ints, pairs: Ints, planes: Floats, scratch: Scratch
) -> None:
    """Fill `planes`, which are zero at first. `starts` has where each class's rows begin."""
    for pair in range(len(pairs)):
        size = 0
        for side in range(2):
            label, sign = pairs[pair, side], 1 - 2 * side
            for row in range(starts[label], starts[label + 1]):
                for column in range(rows.shape[1]):
                    scratch.rows[size, column] = sign * rows[row, column]
                scratch.targets[size] = scratch.shortfalls[size] = targets[row]
                size += 1
        for _ in range(MOST_STEPS):
            _aim(size, scratch)
            if not _step(planes[pair], size, scratch):
                break


@KERNELS.kernel
def _dot(first: Floats, second: Floats, count: int) -> float:
    """Of the first `count` numbers, in two sums that do not wait for each other."""
    even = odd = 0.0
    for half in range(count // 2):
        even += first[2 * half] * second[2 * half]
        odd += first[2 * half + 1] * second[2 * half + 1]
    if count % 2:
        even += first[count - 1] * second[count - 1]
    return even + odd


@KERNELS.kernel
def _aim(size: int, scratch: Scratch) -> None:
    """Ridge regression on the rows that fall short, in its dual form if they are few."""
    width, lines, solution = len(scratch.aim), scratch.lines, scratch.solution
    short = 0
    for row in range(size):
        short += scratch.shortfalls[row] > 0
    is_dual = short <= width
    row_stride, column_stride = (width, 1) if is_dual else (1, short)
    place = 0
    for row in range(size):
        if scratch.shortfalls[row] > 0:
            for column in range(width):
                lines[place * row_stride + column * column_stride] = scratch.rows[row, column]
            scratch.short_targets[place] = scratch.targets[row]
            place += 1
    count, length = min(short, width), max(short, width)
    for line in range(count):
        if is_dual:
            solution[line] = scratch.short_targets[line]
        else:
            solution[line] = _dot(lines[line * length :], scratch.short_targets, length)
    _solve(count, length, scratch)
    for column in range(width):
        scratch.aim[column] = 0.0 if is_dual else solution[column]
    for line in range(count if is_dual else 0):
        values, amount = lines[line * length :], solution[line]
        for column in range(width):
            scratch.aim[column] += amount * values[column]


@KERNELS.kernel
def _solve(count: int, length: int, scratch: Scratch) -> None:
    """Divide `solution` by I + lines · linesᵀ, through its Cholesky factor.

    The factor's diagonal holds reciprocals, since multiplying is quicker than dividing.
    """
    factor, solution = scratch.factor, scratch.solution
    for line in range(count):
        own = scratch.lines[line * length :]
        for other in range(line + 1):
            factor[line, other] = _dot(own, scratch.lines[other * length :], length)
    for line in range(count):
        pivot = factor[line, line] - _dot(factor[line], factor[line], line)
        reciprocal = 1 / math.sqrt(1 + max(pivot, 0.0))
        factor[line, line] = reciprocal
        solution[line] = (solution[line] - _dot(factor[line], solution, line)) * reciprocal
        for later in range(line + 1, count):
            rest = factor[later, line] - _dot(factor[later], factor[line], line)
            factor[later, line] = rest * reciprocal
    for line in range(count - 1, -1, -1):
        solution[line] *= factor[line, line]
        for other in range(line):
            solution[other] -= factor[line, other] * solution[line]


@KERNELS.kernel
def _step(plane: Floats, size: int, scratch: Scratch) -> bool:
    """Move towards the aim, as far as lowers the loss. False once the best plane is reached."""
    now, aimed = scratch.shortfalls, scratch.aimed_shortfalls
    is_settled = True
    for row in range(size):
        aimed[row] = scratch.targets[row] - _dot(scratch.rows[row], scratch.aim, len(plane))
        is_settled &= (aimed[row] > 0) == (now[row] > 0)
    part = 1.0
    if not is_settled:
        before = _loss(plane, 0.0, size, scratch)
        while not _loss(plane, part, size, scratch) < before:
            part /= 2
            if part < 0.5**MOST_HALVINGS:
                return False
    for column in range(len(plane)):
        plane[column] += part * (scratch.aim[column] - plane[column])
    for row in range(size):
        now[row] += part * (aimed[row] - now[row])
    return not is_settled


@KERNELS.kernel
def _loss(plane: Floats, part: float, size: int, scratch: Scratch) -> float:
    """Twice the loss, this part of the way to the aim."""
    now, aimed, total = scratch.shortfalls, scratch.aimed_shortfalls, 0.0
    for column in range(len(plane)):
        total += (plane[column] + part * (scratch.aim[column] - plane[column])) ** 2
    for row in range(size):
        total += max(now[row] + part * (aimed[row] - now[row]), 0.0) ** 2
    return total
