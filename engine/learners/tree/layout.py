"""Where each node of a tree goes: subtrees are packed as closely as their outlines allow."""

from collections.abc import Callable, Sequence

import numpy as np

from fitbench.engine.core.arrays import Floats


def tidy_layout(
    children: Callable[[int], Sequence[int]], width: Callable[[int], float]
) -> dict[int, tuple[float, int]]:
    """The centre and level of each node under root 0, parents first."""
    order = [0]
    for node in order:
        order.extend(children(node))

    # An outline is the left and right edge of a subtree at each level, from its root's centre.
    outlines: dict[int, Floats] = {}
    offsets: dict[int, float] = {}
    for node in reversed(order):
        below = np.empty((0, 2))
        for child in children(node):
            outline = outlines.pop(child)
            shared = min(len(below), len(outline))
            offsets[child] = (below[:shared, 1] - outline[:shared, 0]).max() if shared else 0.0
            outline += offsets[child]
            outline[:shared, 0] = below[:shared, 0]
            below = np.vstack([outline, below[len(outline) :]])
        middle = offsets[children(node)[-1]] / 2 if len(below) else 0.0
        for child in children(node):
            offsets[child] -= middle
        outlines[node] = np.vstack([[-width(node) / 2, width(node) / 2], below - middle])

    places = {0: (0.0, 0)}
    for node in order:
        centre, level = places[node]
        places |= {child: (centre + offsets[child], level + 1) for child in children(node)}
    return places
