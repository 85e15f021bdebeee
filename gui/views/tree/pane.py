"""A tree on its canvas: which nodes are open, which are found, and which is picked."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QSignalBlocker, QSize, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QSizePolicy, QWidget

from fitbench.engine.core.numbers import counted
from fitbench.engine.learners.model import Description
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.learners.tree.trace import Trace
from fitbench.gui.tasks import Tasks
from fitbench.gui.theme import fix_width
from fitbench.gui.views.tree.canvas import TreeCanvas
from fitbench.gui.views.tree.drawing import MOST_EXPORTED, Arrangement, Outline
from fitbench.gui.widgets.basic import label, link
from fitbench.gui.widgets.editors import NumberBox
from fitbench.gui.widgets.figure import figure_tools

_SMALLEST_READABLE = 0.72
_MOST_DRAWN = 50_000


class TreePane(QObject):
    """It draws the final tree or, with what was cut, the grown one. Nodes are the drawn tree's."""

    picked = Signal(int)

    def __init__(self, tasks: Tasks) -> None:
        super().__init__()
        self._tasks, self.canvas = tasks, TreeCanvas()
        self.canvas.node_picked.connect(self.picked)
        self.canvas.node_toggled.connect(self._toggle)
        self.levels = NumberBox(0, 1, whole=True)
        self.levels.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        fix_width(self.levels, 60)
        self.levels.setAccessibleName("Depth shown")
        self.levels.setToolTip("How many levels of the tree to draw")
        self.levels.valueChanged.connect(self._set_depth)
        self._shown: tuple[Description, bool] | None = None
        self._toggled, self._depth_is_set = frozenset[int](), False

    def tools(self) -> list[QWidget]:
        """The controls for depth, zoom and export."""
        return [
            label("Depth", "muted"),
            self.levels,
            link("−", partial(self.canvas.zoom, 0.8), "Zoom out"),
            link("+", partial(self.canvas.zoom, 1.25), "Zoom in"),
            link("Fit", self.canvas.fit, "Show the whole picture"),
            *figure_tools(self.canvas, self._for_export),
        ]

    @property
    def title(self) -> str:
        """The final tree's size, in words."""
        leaves = counted(self.final.leaves, "leaf", "leaves")
        return f"Tree: {counted(self.final.size, 'node')}, {leaves}"

    def show_model(
        self, description: Description, with_cut: bool = False, keep_depth: bool = False
    ) -> None:
        """Draw the description's final tree or, `with_cut`, its grown one if a trace has it."""
        if self._shown and self._shown[0] is description and self._shown[1] == with_cut:
            return
        tree, trace = description.find(Tree), description.find(Trace)
        assert tree
        self._shown, self.final, self.trace = (description, with_cut), tree, trace
        self.tree: Tree = trace.grown if trace and with_cut else tree
        self._toggled, self._depth_is_set = frozenset(), self._depth_is_set and keep_depth
        self._arrange()

    def _arrange(self) -> None:
        depth = round(self.levels.value()) if self._depth_is_set else None
        room = self.canvas.size()
        work = partial(_first_sight, self._outline(), depth, room.width(), room.height())
        self._tasks.compute(self, work, partial(self._show_first, room))

    def grown_node(self, node: int) -> int:
        """The grown tree's number for a drawn node."""
        if self.trace is None or self.tree is self.trace.grown:
            return node
        return int(self.trace.origins[node])

    def verdict(self, node: int) -> str:
        """Why a drawn node was kept or cut."""
        if self.trace is None:
            return "This tree keeps no record of its pruning."
        return self.trace.verdict(self.grown_node(node)) or "Nothing was pruned here."

    def find(self, text: str) -> tuple[int, int]:
        """Open the way to the next node whose text holds this. Gives its turn, and the count."""
        tree, wanted, inner = self.tree, text.casefold(), self.tree.widths > 0
        named = np.array([wanted in each.name.casefold() for each in tree.attributes])
        words = [*tree.labels, "no answer"]  # the last is found by UNCLASSIFIED, which is −1
        answers = np.array([wanted in each.casefold() for each in words])
        hits = np.where(inner, named[tree.tests], answers[tree.answers])
        for node in np.flatnonzero(inner).tolist():
            attribute = tree.attributes[tree.tests[node]]
            if attribute.is_nominal:
                labels = attribute.labels
                if tree.binary_splits:
                    labels = (attribute.text(tree.thresholds[node]),) * 2
                hits[tree.children(node)] |= [wanted in each.casefold() for each in labels]
        found = np.flatnonzero(hits)
        if not text or not len(found):
            return 0, 0
        current = self.canvas.selected
        turn = int(np.searchsorted(found, -1 if current is None else current, "right")) % len(found)
        node, depth = int(found[turn]), self.levels.value()
        above = {0, *tree.path(node)} - {node}
        self._toggled = (self._toggled - above) | {at for at in above if tree.depths[at] >= depth}
        self._redraw(node)
        return turn + 1, len(found)

    def _for_export(self) -> dict[str, TreeCanvas]:
        """The tree with every level that can be drawn legibly, whatever the screen shows."""
        if self._shown is None:
            return {}
        sizes = np.cumsum(np.bincount(self.tree.depths))
        levels = int((sizes <= MOST_EXPORTED).sum())
        canvas = TreeCanvas()
        canvas.show_arrangement(Arrangement(self._outline(), levels - 1))
        return {"The whole tree" if levels == len(sizes) else f"The first {levels} levels": canvas}

    def _outline(self) -> Outline:
        font = QFont(self.canvas.font())
        font.setPixelSize(12)
        if self.trace is None or self.tree is self.final:
            return Outline(self.tree, font)
        ends = np.zeros(self.tree.size, bool)
        ends[self.trace.origins[self.final.widths == 0]] = True
        return Outline(self.tree, font, ~self.trace.kept, ends)

    def _show_first(self, room: QSize, found: tuple[Arrangement, int, int]) -> None:
        if room != self.canvas.size():  # a new view gets its size only after it is first drawn
            self._arrange()
            return
        arrangement, depth, deepest = found
        with QSignalBlocker(self.levels):
            self.levels.setMaximum(max(deepest, depth))
            self.levels.setValue(depth)
        self.canvas.show_arrangement(arrangement)

    def _set_depth(self) -> None:
        self._toggled, self._depth_is_set = frozenset(), True
        self._redraw(None)

    def _toggle(self, node: int) -> None:
        self._toggled ^= {node}
        self._redraw(node)

    def _redraw(self, around: int | None) -> None:
        if self._shown:
            work = partial(Arrangement, self._outline(), round(self.levels.value()), self._toggled)
            self._tasks.compute(self, work, partial(self.canvas.show_arrangement, around=around))


def _first_sight(
    outline: Outline, depth: int | None, width: int, height: int
) -> tuple[Arrangement, int, int]:
    """At the given depth; or else with as many levels as can be read without zooming."""
    sizes = np.cumsum(np.bincount(outline.tree.depths))
    deepest = max(int((sizes <= _MOST_DRAWN).sum()) - 1, 0)
    if depth is not None:
        return Arrangement(outline, min(depth, deepest)), depth, deepest
    depth = min(1, deepest)
    shown = Arrangement(outline, depth)
    while depth < deepest and sizes[depth + 1] < 200:
        deeper = Arrangement(outline, depth + 1)
        size = deeper.bounds.size()
        if min(width / size.width(), height / (size.height() + 28)) < _SMALLEST_READABLE:
            break
        shown, depth = deeper, depth + 1
    return shown, depth, deepest
