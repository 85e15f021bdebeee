"""Sending rows down trees. `TreeSum` explains the arrays."""

from typing import Any

from fitbench.engine.learners.boosted.kernels import KERNELS

ROWS_AT_ONCE = 256  # they stay in the processor's cache while every tree is visited


@KERNELS.kernel
def add_leaves(rows: Any, trees: Any, scores: Any) -> None:
    """Add the value of each row's leaf in each tree to that tree's column of `scores`."""
    roots, columns, thresholds, children, label_runs, label_bits, leaves = trees
    for start in range(0, len(rows), ROWS_AT_ONCE):
        for tree in range(len(roots)):
            output = tree % scores.shape[1]
            for row in range(start, min(start + ROWS_AT_ONCE, len(rows))):
                node = roots[tree]
                while node >= 0:
                    value = rows[row, columns[node]]
                    if value != value:
                        side = 2
                    elif label_runs[node, 1] == 0:
                        side = int(value > thresholds[node])
                    elif 0 <= value < 32 * label_runs[node, 1]:
                        word = label_bits[label_runs[node, 0] + int(value) // 32]
                        side = 1 - (word >> int(value) % 32 & 1)
                    else:
                        side = 1
                    node = children[node, side]
                scores[row, output] += leaves[~node]
