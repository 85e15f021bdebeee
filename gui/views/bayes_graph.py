"""The selected run's Bayesian network as a graph, beside the chosen node's table."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen, QPolygonF
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

from fitbench.engine.learners.bayes.graph import BayesGraph
from fitbench.engine.learners.bayes.layout import Arc, Box, Layout, laid_out
from fitbench.engine.learners.bayes.structure import CLASS
from fitbench.gui.state import State
from fitbench.gui.theme import colour
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import Card, ElidedLabel, column, split, tooltip
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.grid import GridView

_MOST_ROWS, _MOST_COLUMNS = 500, 40  # of a table


class BayesGraphView(View):
    """Follows the selected run."""

    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed)
        self._graph: BayesGraph | None = None
        self._canvas, self._table = GraphCanvas(), GridView("Node's table")
        self._canvas.picked.connect(self._show_table)
        self._hint, self._formula = ElidedLabel("", "muted"), ElidedLabel()
        picture = column((self._canvas, 1), self._hint, gap=2)
        figures = column(self._formula, (self._table, 1), gap=2)
        network = Card("Network", picture, *figure_tools(self._canvas))
        table = Card("Probabilities", figures, *self._table.tools())
        self.setLayout(column(split((network, 1), (table, 1))))

    def refresh(self) -> None:
        result = self.state.selected
        graph = result.description.find(BayesGraph) if result else None
        if graph is None:
            return
        node = self._canvas.selected if graph is self._graph else CLASS + 1
        self._graph = graph
        note = self._canvas.show_graph(graph, node)
        self._hint.setText(f"{graph.size_in_words}. {note or 'Click a node for its table.'}")

    def _show_table(self, index: int) -> None:
        assert self._graph
        node = self._graph.nodes[index]
        grid = self._graph.grid(node, _MOST_ROWS, _MOST_COLUMNS)
        self._formula.setText(grid.title)
        self._table.cells.text_columns = len(node.parents)
        self._table.show_grid(grid)


class GraphCanvas(QGraphicsView):
    """Draws a network. A click, or an arrow key, picks a node."""

    picked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Bayesian network")
        self.setScene(QGraphicsScene(self))
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.selected = CLASS
        self.places = Layout({}, [], 0, 0, "")
        self._names: list[str] = []

    def show_graph(self, graph: BayesGraph, node: int) -> str:
        """Draw it with this node picked, or else the class. Returns what to say of any left out."""
        self.places = laid_out(graph, self.fontMetrics().horizontalAdvance)
        self._names = [each.name for each in graph.nodes]
        self.setSceneRect(0, 0, self.places.width, self.places.height)
        self.centerOn(0, 0)
        self._pick(node if node in self.places.boxes else CLASS)
        return self.places.note

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.mapToScene(event.position().toPoint())
        for node, box in self.places.boxes.items():
            if _rectangle(box).contains(point):
                self._pick(node)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
        if event.key() not in steps:
            super().keyPressEvent(event)
            return
        order = list(self.places.boxes)
        place = order.index(self.selected) + steps[event.key()]
        self._pick(order[place % len(order)])

    def _pick(self, node: int) -> None:
        self.selected = node
        self.scene().clear()
        for arc in sorted(self.places.arcs, key=lambda arc: arc.child == node):
            self._draw_arc(arc)
        for each, box in self.places.boxes.items():
            self._draw_box(each, box)
        self.ensureVisible(_rectangle(self.places.boxes[node]), 0, 6)
        self.picked.emit(node)

    def _draw_arc(self, arc: Arc) -> None:
        tone = "faint" if arc.parent == CLASS else "muted"
        ink = colour("accent" if arc.child == self.selected else tone)
        start, *rest = (QPointF(*point) for point in arc.curve)
        path = QPainterPath(start)
        path.cubicTo(*rest)
        self.scene().addPath(path, QPen(ink, 1.3))
        head = QPolygonF([QPointF(*point) for point in arc.head])
        self.scene().addPolygon(head, QPen(Qt.PenStyle.NoPen), ink)

    def _draw_box(self, node: int, box: Box) -> None:
        is_selected = node == self.selected
        outline = QPainterPath()
        outline.addRoundedRect(_rectangle(box), 5, 5)
        pen = QPen(colour("accent" if is_selected else "faint"))
        shape = self.scene().addPath(
            outline, pen, colour("selection" if is_selected else "surface")
        )
        shape.setToolTip(tooltip(self._names[node]))
        text = self.scene().addSimpleText(box.text, self.font())
        text.setBrush(colour("text"))
        text.setPos(_rectangle(box).center() - text.boundingRect().center())


def _rectangle(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.width, box.height)
