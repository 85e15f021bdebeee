"""Zooming, panning and pointing at a drawn tree."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

from fitbench.gui.views.tree.drawing import Arrangement, TreeItem


class TreeCanvas(QGraphicsView):
    """Shows an arrangement, and tells which node is picked, opened or closed."""

    node_picked = Signal(int)
    node_toggled = Signal(int)

    def __init__(self) -> None:
        super().__init__(dragMode=QGraphicsView.DragMode.ScrollHandDrag)
        self.setAccessibleName("Tree")
        self.setScene(QGraphicsScene(self))
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.item: TreeItem | None = None
        self._fitted = True

    def show_arrangement(self, arrangement: Arrangement, around: int | None = None) -> None:
        """Fit the whole tree, or keep the scale and centre on a node."""
        self.scene().clear()
        self.item = TreeItem(arrangement)
        self.scene().addItem(self.item)
        self.setSceneRect(self.item.boundingRect())
        if around is None:
            self.fit()
        else:
            self.zoom(max(1, 0.8 / self.transform().m11()))  # close enough to read
            self.centerOn(arrangement.boxes[around].center())
            self._pick(around)

    @property
    def selected(self) -> int | None:
        """The picked node, if any."""
        return self.item.selected if self.item else None

    def scale_to_fit(self, width: float, height: float) -> float:
        """The scale at which a picture of this size fills the canvas, within reason."""
        return min((self.width() - 2) / width, (self.height() - 2) / height, 1.3)

    def fit(self) -> None:
        """Show the whole picture, also after a resize."""
        self._fitted, size = True, self.sceneRect().size()
        if not size.isEmpty():
            self.resetTransform()
            self.scale(*[self.scale_to_fit(size.width(), size.height())] * 2)

    def zoom(self, factor: float) -> None:
        """Enlarge the picture by this factor."""
        self._fitted, scale = False, self.transform().m11()
        self.scale(*[min(max(scale * factor, 0.001), 4) / scale] * 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._fitted:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorUnderMouse)
        self.zoom(1.0015 ** event.angleDelta().y())
        self.setTransformationAnchor(QGraphicsView.ViewportAnchor.AnchorViewCenter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        node = self._node_at(event.position().toPoint())
        if node is not None and event.button() == Qt.MouseButton.LeftButton:
            self._pick(node)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Arrows move among the nodes, and Space opens or closes one."""
        if not self.item:
            return
        parents, node, keys = self.item.arrangement.parents, self.selected or 0, Qt.Key
        first = next(iter(self.item.arrangement.tree.children(node)), node)
        moves = {
            keys.Key_Up: parents[node],
            keys.Key_Down: first,
            keys.Key_Left: node - 1,
            keys.Key_Right: node + 1,
        }
        target = moves.get(keys(event.key()))
        if event.key() == keys.Key_Space:
            self.node_toggled.emit(node)
        elif target is None:
            super().keyPressEvent(event)
        elif target in parents:
            self._pick(int(target))
            self.ensureVisible(self.item.arrangement.boxes[target])

    def _pick(self, node: int) -> None:
        assert self.item
        self.item.selected = node
        self.item.update()
        self.node_picked.emit(node)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        node = self._node_at(event.position().toPoint())
        if node is not None:
            self.node_toggled.emit(node)

    def _node_at(self, point: QPoint) -> int | None:
        return self.item.arrangement.node_at(self.mapToScene(point)) if self.item else None
