"""Where a network's nodes and arcs are drawn, in the window and in the HTML report alike.

The class stands on the left and the inputs in one column, each below its parents. Arcs between
inputs curve out to the right, so none crosses a box, and any network stays legible.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

from fitbench.engine.learners.bayes.graph import BayesGraph
from fitbench.engine.learners.bayes.structure import CLASS
from fitbench.engine.learners.listing import shortened

Point = tuple[float, float]

MOST_INPUTS = 200
LONGEST_NAME = 24
MARGIN, PADDING, BOX_HEIGHT, ROW_HEIGHT, GAP = 6, 8, 22, 28, 48
ROWS_IN_SIGHT = 8  # the class stands beside the middle of these
HEAD_LENGTH, HEAD_HALF_WIDTH = 7, 3.5
OFF_CENTRE = 5  # an arc between inputs leaves below a box's middle, and arrives above it


@dataclass(frozen=True)
class Box:
    """One node."""

    text: str
    left: float
    top: float
    width: float
    height: float = BOX_HEIGHT

    @property
    def right(self) -> float:
        """The x of its right side."""
        return self.left + self.width

    @property
    def middle(self) -> float:
        """The y of its centre."""
        return self.top + self.height / 2


@dataclass(frozen=True)
class Arc:
    """An arrow from a parent to its child."""

    parent: int
    child: int
    curve: tuple[Point, Point, Point, Point]  # a cubic Bézier curve
    head: tuple[Point, Point, Point]


@dataclass(frozen=True)
class Layout:
    """The picture of a network."""

    boxes: dict[int, Box]  # by node, in the order drawn
    arcs: list[Arc]
    width: float
    height: float
    note: str  # of the nodes that are left out, if any are


def laid_out(graph: BayesGraph, text_width: Callable[[str], float]) -> Layout:
    """Place the class and up to `MOST_INPUTS` inputs."""
    inputs = _parents_first(graph)[:MOST_INPUTS]
    texts = {node: shortened(graph.nodes[node].name, LONGEST_NAME) for node in (CLASS, *inputs)}
    top = MARGIN + ROW_HEIGHT * (min(len(inputs), ROWS_IN_SIGHT) - 1) / 2
    boxes = {CLASS: Box(texts[CLASS], MARGIN, top, text_width(texts[CLASS]) + 2 * PADDING)}
    width = max(text_width(texts[node]) for node in inputs) + 2 * PADDING
    for row, node in enumerate(inputs):
        boxes[node] = Box(texts[node], boxes[CLASS].right + GAP, MARGIN + ROW_HEIGHT * row, width)
    arcs = [_arc(boxes, parent, node) for node in inputs for parent in graph.nodes[node].parents]
    rightmost = max(boxes[inputs[0]].right, *map(_reach, arcs))
    height = 2 * MARGIN + ROW_HEIGHT * (len(inputs) - 1) + BOX_HEIGHT
    is_whole = len(boxes) == len(graph.nodes)
    note = "" if is_whole else f"The first {len(boxes):,} nodes are drawn."
    return Layout(boxes, arcs, rightmost + MARGIN, height, note)


def _parents_first(graph: BayesGraph) -> list[int]:
    """The inputs, depth first, so that most arcs are short."""
    children = defaultdict[int, list[int]](list)
    for child, node in enumerate(graph.nodes):
        for parent in node.parents:
            children[parent].append(child)
    unplaced_parents = [len(node.parents) for node in graph.nodes]
    order, ready = [], [CLASS]
    while ready:
        order.append(ready.pop())
        for child in reversed(children[order[-1]]):
            unplaced_parents[child] -= 1
            if not unplaced_parents[child]:
                ready.append(child)
    return order[1:]


def _reach(arc: Arc) -> float:
    """The x of the curve's middle, where an arc between inputs is farthest out."""
    start, bend, _, end = (x for x, _ in arc.curve)
    return (start + 6 * bend + end) / 8


def _arc(boxes: dict[int, Box], parent: int, child: int) -> Arc:
    source, target = boxes[parent], boxes[child]
    if parent == CLASS:
        start, end = source.middle, target.middle
        tip, base = target.left, target.left - HEAD_LENGTH
        bend = (source.right + base) / 2
    else:
        start, end = source.middle + OFF_CENTRE, target.middle - OFF_CENTRE
        tip, base = target.right, target.right + HEAD_LENGTH
        bend = base + min(3.5 * sqrt(abs(end - start)), 120)
    curve = (source.right, start), (bend, start), (bend, end), (base, end)
    head = (tip, end), (base, end - HEAD_HALF_WIDTH), (base, end + HEAD_HALF_WIDTH)
    return Arc(parent, child, curve, head)
