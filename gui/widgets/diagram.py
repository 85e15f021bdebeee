"""Drawing a diagram block."""

from itertools import pairwise

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsView

from fitbench.engine.core.diagram import Diagram
from fitbench.gui.theme import colour

_SHIFTS = {"start": 0.0, "middle": 0.5, "end": 1.0}  # of a word's width, to the left
_MOST_ENLARGED = 1.4


class DiagramView(QGraphicsView):
    """Shows the whole diagram, as large as fits."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setScene(QGraphicsScene(self))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(100)

    def show_diagram(self, diagram: Diagram) -> None:
        """Replace what is drawn."""
        scene, font = self.scene(), QFont(self.font())
        font.setPixelSize(12)
        scene.clear()
        for stroke in diagram.strokes:
            for start, end in pairwise(stroke.points):
                scene.addLine(*start, *end, QPen(colour("text"), stroke.width))
        for word in diagram.words:
            item = scene.addSimpleText(word.text, font)
            item.setBrush(colour("text"))
            size = item.boundingRect()
            item.setPos(word.x - _SHIFTS[word.anchor] * size.width(), word.y - size.height() / 2)
        scene.setSceneRect(QRectF(0, -4, diagram.width, diagram.height + 8))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        size, room = self.sceneRect().size(), self.viewport().size()
        if not size.isEmpty():
            scale = min(room.width() / size.width(), room.height() / size.height(), _MOST_ENLARGED)
            self.resetTransform()
            self.scale(scale, scale)
