"""A tree as one graphics item, which paints only the nodes in sight."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from fitbench.engine.core.arrays import Mask
from fitbench.engine.learners.tree.layout import tidy_layout
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.metrics.predictions import UNCLASSIFIED
from fitbench.gui.theme import blend, class_colour, colour
from fitbench.gui.widgets.legend import Legend, class_legend

LEVEL, BOX_HEIGHT, GAP, WIDEST_TEXT = 56, 28, 10, 230
_FEW_CLASSES = 8
_CUT = -2  # in place of an answer, which is a class or −1
_CENTRED = Qt.AlignmentFlag.AlignCenter
_MOST_IN_DETAIL, MOST_EXPORTED = 300, 3_000  # with more nodes in sight, text is only a blur


@dataclass(frozen=True)
class Outline:
    """What is to be drawn. Of a grown tree, some nodes were cut and others became leaves."""

    tree: Tree
    font: QFont
    cut: Mask | None = None
    became_leaf: Mask | None = None

    def is_cut(self, node: int) -> bool:
        """Whether pruning removed the node."""
        return self.cut is not None and self.cut[node]

    def is_leaf(self, node: int) -> bool:
        """Whether the node is a leaf, or became one."""
        return not self.tree.widths[node] or (
            self.became_leaf is not None and self.became_leaf[node]
        )

    def gives_no_answer(self, node: int) -> bool:
        """Whether it is a leaf of the final tree that leaves its rows unclassified."""
        is_answering = self.is_leaf(node) and not self.is_cut(node)
        return is_answering and self.tree.answers[node] == UNCLASSIFIED


class Arrangement:
    """The boxes and texts of the nodes shown. It needs no widget, so any thread can make it.

    Nodes above `depth` are open, and the others closed, unless they are among the `toggled`.
    """

    def __init__(self, outline: Outline, depth: int, toggled: frozenset[int] = frozenset()) -> None:
        tree, metrics = outline.tree, QFontMetricsF(outline.font)
        self.outline, self.tree, self.advance = outline, tree, cache(metrics.horizontalAdvance)
        self.parents, self.texts, self.conditions = {0: 0}, dict[int, str](), {0: ""}

        @cache
        def short(text: str) -> str:
            return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, WIDEST_TEXT)

        shown, waiting = dict[int, range](), [(0, 0)]
        for node, level in waiting:
            children, is_leaf = tree.children(node), outline.is_leaf(node)
            shown[node] = children if (level < depth) != (node in toggled) else range(0)
            text = short(tree.leaf_text(node) if is_leaf else tree.attribute_name(node))
            self.texts[node] = f"{text}  +" if children and not shown[node] else text
            for child in shown[node]:
                name = f"{tree.attribute_name(node)} " if is_leaf else ""
                self.parents[child] = node
                self.conditions[child] = short(name + tree.condition(child))
                waiting.append((child, level + 1))

        def room(node: int) -> float:
            return (
                max(self.advance(self.texts[node]) + 16, self.advance(self.conditions[node])) + GAP
            )

        self.boxes, self.bounds = dict[int, QRectF](), QRectF()
        self.edges, self.patches = list[QLineF](), dict[int, list[QRectF]]()  # seen from afar
        reach = []
        for node, (centre, level) in tidy_layout(shown.__getitem__, room).items():
            width = self.advance(self.texts[node]) + 16
            box = self.boxes[node] = QRectF(centre - width / 2, level * LEVEL, width, BOX_HEIGHT)
            area = QRectF(centre - room(node) / 2, box.top(), room(node), BOX_HEIGHT + 1)
            area |= self.boxes[self.parents[node]]
            self.bounds |= area
            reach.append(area.getCoords())
            self.edges.append(QLineF(self.boxes[self.parents[node]].center(), box.center()))
            answer = _CUT if outline.is_cut(node) else int(tree.answers[node])
            self.patches.setdefault(answer, []).append(box)
        self._nodes, self._reach = np.array(list(self.boxes)), np.array(reach)

    def near(self, area: QRectF) -> list[int]:
        """The nodes whose box or incoming edge may touch the area."""
        left, top, right, bottom = self._reach.T
        across = (left <= area.right()) & (right >= area.left())
        return self._nodes[across & (top <= area.bottom()) & (bottom >= area.top())].tolist()

    def node_at(self, point: QPointF) -> int | None:
        """The node whose box holds the point, if any."""
        near = self.near(QRectF(point, point))
        return next((node for node in near if self.boxes[node].contains(point)), None)


def _keys(arrangement: Arrangement) -> list[tuple[str, QColor]]:
    """The classes' names and colours. Of many, those that the nodes shown would answer go first."""
    tree = arrangement.tree
    keys = class_legend(tree.labels)
    if len(keys) <= _FEW_CLASSES:
        return keys
    order = sorted(range(len(keys)), key=lambda label: label not in arrangement.patches)
    return [keys[label] for label in order]


class TreeItem(QGraphicsItem):
    """Paints an arrangement, with a legend of the classes below it."""

    def __init__(self, arrangement: Arrangement) -> None:
        super().__init__()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.arrangement = arrangement
        self.selected: int | None = None
        self._legend = Legend(_keys(arrangement), arrangement.outline.font)
        self._legend.keep_within(BOX_HEIGHT)
        bounds = arrangement.bounds
        width = max(bounds.width(), 460 if len(arrangement.tree.labels) < 5 else 640)
        filled = self._legend.width(width)
        left, top = bounds.center().x() - filled / 2, bounds.bottom() + 4
        self._legend_area = QRectF(left, top, width, self._legend.height(width))
        self._legend_bounds = self._legend_area.adjusted(0, 0, filled - width, 0)

    def boundingRect(self) -> QRectF:
        return (self.arrangement.bounds | self._legend_bounds).adjusted(-4, -4, 4, 2)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        shown, nodes = self.arrangement, self.arrangement.near(option.exposedRect)
        if len(nodes) > _MOST_IN_DETAIL and (widget or len(nodes) > MOST_EXPORTED):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.setPen(QPen(colour("outline"), 0))
            painter.drawLines(shown.edges)
            for label, boxes in shown.patches.items():
                tone = colour("outline") if label == _CUT else class_colour(label)
                painter.setPen(QPen(tone, 0))
                painter.setBrush(colour("surface") if label == UNCLASSIFIED else tone)
                painter.drawRects(boxes)
        else:
            painter.setFont(shown.outline.font)
            for paint, each in (self._paint_edge, filter(None, nodes)), (self._paint_node, nodes):
                for node in each:
                    painter.setOpacity(0.65 if shown.outline.is_cut(node) else 1)
                    paint(painter, node)
        painter.setOpacity(1)
        self._legend.paint(painter, self._legend_area)

    def _paint_edge(self, painter: QPainter, node: int) -> None:
        boxes, counts = self.arrangement.boxes, self.arrangement.tree.counts
        parent, box = boxes[self.arrangement.parents[node]], boxes[node]
        start = QPointF(parent.center().x(), parent.bottom())
        end = QPointF(box.center().x(), box.top())
        path = QPainterPath(start)
        path.cubicTo(start + QPointF(0, 14), end - QPointF(0, 34), end)
        pen = QPen(colour("outline"), 1 + 5 * counts[node].sum() / counts[0].sum())
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        painter.strokePath(path, pen)

    def _paint_node(self, painter: QPainter, node: int) -> None:
        shown, surface = self.arrangement, colour("surface")
        box, counts = shown.boxes[node], shown.tree.counts[node]
        is_cut = shown.outline.is_cut(node)
        tint = 0.18 if shown.outline.is_leaf(node) else 0.0
        if shown.outline.gives_no_answer(node):
            tint = 0.0  # grey is for what was cut
        fill = blend(surface, class_colour(shown.tree.answers[node]), tint)
        painter.setBrush(colour("border") if is_cut else fill)
        chosen = node == self.selected
        pen = QPen(colour("accent"), 2) if chosen else QPen(colour("faint"), 1)
        if shown.outline.gives_no_answer(node):
            pen.setStyle(Qt.PenStyle.DashLine)
        painter.setPen(pen)
        painter.drawRoundedRect(box, 5, 5)
        left = box.left() + 5
        for label in np.flatnonzero(counts).tolist():
            width = (box.width() - 10) * counts[label] / counts.sum()
            painter.fillRect(
                QRectF(left, box.bottom() - 7, width, 4),
                colour("faint") if is_cut else class_colour(label),
            )
            left += width
        painter.setPen(colour("text"))
        painter.drawText(box.adjusted(0, 0, 0, -6), _CENTRED, shown.texts[node])
        condition = shown.conditions[node]
        if condition:
            width = shown.advance(condition) + 6
            area = QRectF(box.center().x() - width / 2, box.top() - 16, width, 14)
            painter.fillRect(area, surface)
            painter.setPen(colour("muted"))
            painter.drawText(area, _CENTRED | Qt.TextFlag.TextDontClip, condition)
