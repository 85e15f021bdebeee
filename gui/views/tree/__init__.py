"""The selected run's tree as a picture."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QFont

from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.reports.numbers import counted
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.views.tree.canvas import TreeCanvas
from fitbench.gui.views.tree.drawing import Arrangement
from fitbench.gui.widgets.basic import Card, ElidedLabel, column, label, link
from fitbench.gui.widgets.editors import NumberBox
from fitbench.gui.widgets.figure import figure_tools

_HINT = "Click a node for its pruning verdict; double-click to open or close it."
_SMALLEST_READABLE = 0.72


class TreeView(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed)
        self.canvas, self.verdict = TreeCanvas(), ElidedLabel(_HINT, "muted")
        self.canvas.node_clicked.connect(self._explain)
        self.canvas.node_double_clicked.connect(self._toggle)
        self.levels = NumberBox(0, 1, whole=True)
        self.levels.setAccessibleName("Depth shown")
        self.levels.setToolTip("How many levels of the tree to draw")
        self.levels.valueChanged.connect(self._set_depth)
        self._tree: Tree | None = None
        self._toggled = frozenset[int]()
        self._card = Card(
            "Tree",
            column((self.canvas, 1), self.verdict, gap=2),
            label("Depth", "muted"),
            self.levels,
            link("−", partial(self.canvas.zoom, 0.8), "Zoom out"),
            link("+", partial(self.canvas.zoom, 1.25), "Zoom in"),
            link("Fit", self.canvas.fit, "Show the whole picture"),
            *figure_tools(self.canvas),
        )
        self.setLayout(column(self._card))

    def refresh(self) -> None:
        tree = self.state.selected and self.state.selected.description.tree
        if tree and tree is not self._tree:
            self._tree, self._toggled = tree, frozenset()
            size = f"{counted(tree.size, 'node')}, {counted(tree.leaves, 'leaf', 'leaves')}"
            self._card.title.setText(f"Tree: {size}")
            self.verdict.setText(_HINT)
            self.state.tasks.compute(self, partial(_depth_of, tree), self._show_readable_part)

    def _show_readable_part(self, full_depth: int) -> None:
        """Start with as many levels as can be read without zooming."""
        depth = min(1, full_depth)
        while depth < full_depth:
            size = self._arranger(depth + 1)().bounds.size()
            if self.canvas.scale_to_fit(size.width(), size.height()) < _SMALLEST_READABLE:
                break
            depth += 1
        with QSignalBlocker(self.levels):
            self.levels.setMaximum(full_depth)
            self.levels.setValue(depth)
        self.canvas.show_arrangement(self._arranger(depth)())

    def _arranger(self, depth: float) -> partial[Arrangement]:
        assert self._tree is not None
        toggled, font = self._toggled, QFont(self.font())
        font.setPixelSize(12)
        return partial(
            Arrangement, self._tree, lambda node, level: (level < depth) != (node in toggled), font
        )

    def _set_depth(self, depth: float) -> None:
        self._toggled = frozenset()
        self.state.tasks.compute(self, self._arranger(depth), self.canvas.show_arrangement)

    def _toggle(self, node: int) -> None:
        self._toggled ^= {node}
        show = partial(self.canvas.show_arrangement, around=node)
        self.state.tasks.compute(self, self._arranger(self.levels.value()), show)

    def _explain(self, node: int) -> None:
        assert self._tree is not None
        self.verdict.setText(self._tree.verdict(node) or self._tree.leaf_text(node))


def _depth_of(tree: Tree) -> int:
    depth, level = 0, [0]
    while level := [child for node in level for child in tree.children(node)]:
        depth += 1
    return depth
