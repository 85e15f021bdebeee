"""A tree as one graphics item, which paints only the nodes in sight."""

from collections.abc import Callable
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsItem, QStyleOptionGraphicsItem, QWidget

from fitbench.engine.learners.tree.structure import Tree
from fitbench.gui.theme import blend, class_colour, colour
from fitbench.gui.views.tree.layout import tidy_layout
from fitbench.gui.widgets.legend import Legend, class_legend

LEVEL, BOX_HEIGHT, GAP, WIDEST_TEXT = 56, 28, 10, 230
_CENTRED = Qt.AlignmentFlag.AlignCenter
_LEGIBLE = 0.3  # below this scale text is only a blur


class Arrangement:
    """The boxes and texts of the nodes shown. It needs no widget, so any thread can make it."""

    def __init__(self, tree: Tree, is_open: Callable[[int, int], bool], font: QFont) -> None:
        self.tree, self.font, metrics = tree, font, QFontMetricsF(font)
        self.parents, self.texts, self.conditions = {0: 0}, dict[int, str](), {0: ""}
        self.advance = cache(metrics.horizontalAdvance)

        @cache
        def short(text: str) -> str:
            return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, WIDEST_TEXT)

        shown, waiting = dict[int, range](), [(0, 0)]
        for node, level in waiting:
            children = tree.children(node)
            shown[node] = children if is_open(node, level) else range(0)
            text = short(tree.attribute_name(node) if children else tree.leaf_text(node))
            self.texts[node] = f"{text}  +" if children and not shown[node] else text
            for child in shown[node]:
                self.parents[child], self.conditions[child] = node, short(tree.condition(child))
                waiting.append((child, level + 1))

        def room(node: int) -> float:
            return (
                max(self.advance(self.texts[node]) + 16, self.advance(self.conditions[node])) + GAP
            )

        self.boxes, self.bounds = dict[int, QRectF](), QRectF()
        reach = []
        for node, (centre, level) in tidy_layout(shown.__getitem__, room).items():
            width = self.advance(self.texts[node]) + 16
            box = self.boxes[node] = QRectF(centre - width / 2, level * LEVEL, width, BOX_HEIGHT)
            area = QRectF(centre - room(node) / 2, box.top(), room(node), BOX_HEIGHT + 1)
            area |= self.boxes[self.parents[node]]
            self.bounds |= area
            reach.append(area.getCoords())
        self._nodes, self._reach = np.array(list(self.boxes)), np.array(reach)

    def near(self, area: QRectF) -> list[int]:
        """The nodes whose box or incoming edge may touch the area."""
        left, top, right, bottom = self._reach.T
        across = (left <= area.right()) & (right >= area.left())
        return self._nodes[across & (top <= area.bottom()) & (bottom >= area.top())].tolist()

    def node_at(self, point: QPointF) -> int | None:
        near = self.near(QRectF(point, point))
        return next((node for node in near if self.boxes[node].contains(point)), None)


class TreeItem(QGraphicsItem):
    def __init__(self, arrangement: Arrangement) -> None:
        super().__init__()
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.arrangement = arrangement
        self.selected: int | None = None
        self._legend = Legend(class_legend(arrangement.tree.labels), arrangement.font)
        bounds = arrangement.bounds
        width = max(bounds.width(), 460)
        left, top = bounds.center().x() - width / 2, bounds.bottom() + 4
        self._legend_area = QRectF(left, top, width, self._legend.height(width))

    def boundingRect(self) -> QRectF:
        return (self.arrangement.bounds | self._legend_area).adjusted(-4, -4, 4, 2)

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, widget: QWidget | None = None
    ) -> None:
        nodes = self.arrangement.near(option.exposedRect)
        legible = widget is None or painter.worldTransform().m11() > _LEGIBLE
        painter.setFont(self.arrangement.font)
        for node in filter(None, nodes):
            self._paint_edge(painter, node)
        for node in nodes:
            if legible:
                self._paint_node(painter, node)
            else:
                label = self.arrangement.tree.label(node)
                painter.fillRect(self.arrangement.boxes[node], class_colour(label))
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
        tint = 0 if shown.tree.children(node) else 0.18
        painter.setBrush(blend(surface, class_colour(shown.tree.label(node)), tint))
        chosen = node == self.selected
        painter.setPen(QPen(colour("accent"), 2) if chosen else QPen(colour("faint"), 1))
        painter.drawRoundedRect(box, 5, 5)
        left = box.left() + 5
        for label in np.flatnonzero(counts).tolist():
            width = (box.width() - 10) * counts[label] / counts.sum()
            painter.fillRect(QRectF(left, box.bottom() - 7, width, 4), class_colour(label))
            left += width
        painter.setPen(colour("text"))
        painter.drawText(box.adjusted(0, 0, 0, -6), _CENTRED, shown.texts[node])
        if condition := shown.conditions[node]:
            width = shown.advance(condition) + 6
            area = QRectF(box.center().x() - width / 2, box.top() - 16, width, 14)
            painter.fillRect(area, surface)
            painter.setPen(colour("muted"))
            painter.drawText(area, _CENTRED | Qt.TextFlag.TextDontClip, condition)
