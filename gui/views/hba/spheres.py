"""Spheres as one graphics item, drawn true to scale."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QTransform
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from fitbench.engine.core.arrays import Floats
from fitbench.engine.meta.hba.spheres import Spheres
from fitbench.engine.studies.projection import Projection
from fitbench.gui.theme import class_colour, colour

_MOST_CAPSULES = 600
_SMOOTH_SPHERES = 400  # more than these in sight are drawn as plain outlines, to keep panning quick


class SphereItem(pg.GraphicsObject):
    """It paints circles in the spheres' space. In other units, its transform makes ellipses."""

    def __init__(self, spheres: Spheres, slides: Floats | None, plane: Projection) -> None:
        super().__init__()
        self.centres = spheres.centres @ plane.basis
        self.radii, self.labels = spheres.radii, spheres.labels
        self.selected: int | None = None
        self.setTransform(QTransform(plane.units[0], 0, 0, plane.units[1], *plane.origin))
        self.capsules: dict[int, QPainterPath] = {}  # by class
        if slides is not None:
            self._add_capsules(slides, plane.basis)

    def _add_capsules(self, slides: Floats, basis: Floats) -> None:
        """Those that look longest in this plane."""
        lengths = slides.sum(axis=2) * np.hypot(*basis.T)
        count = min(np.count_nonzero(lengths), _MOST_CAPSULES)
        longest = np.argsort(-lengths, axis=None)[:count]
        for sphere, axis in zip(*np.unravel_index(longest, lengths.shape), strict=True):
            ends = self.centres[sphere] + np.outer(slides[sphere, axis] * (-1, 1), basis[axis])
            path = self.capsules.setdefault(int(self.labels[sphere]), QPainterPath())
            path.setFillRule(Qt.FillRule.WindingFill)
            path.addPath(_capsule(QLineF(*ends.ravel()), self.radii[sphere]))

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()

    def sphere_at(self, x: float, y: float) -> int | None:
        """The smallest that holds the point."""
        point = self.transform().inverted()[0].map(QPointF(x, y))
        distances = np.hypot(*(self.centres - (point.x(), point.y())).T)
        inside = np.flatnonzero(distances <= self.radii * (1 + 1e-6))  # a row may lie on the edge
        return int(inside[self.radii[inside].argmin()]) if len(inside) else None

    def paint(
        self, painter: QPainter, option: QStyleOptionGraphicsItem, _: QWidget | None = None
    ) -> None:
        view = self.boundingRect().normalized()
        offsets = np.abs(self.centres - (view.center().x(), view.center().y()))
        half = np.array([view.width(), view.height()]) / 2
        touches = np.hypot(*np.maximum(offsets - half, 0).T) <= self.radii
        surrounds = np.hypot(*(offsets + half).T) < self.radii
        seen = np.flatnonzero(touches & ~surrounds)
        is_few = len(seen) < _SMOOTH_SPHERES or bool(self._exportOpts)
        for label in np.unique(self.labels).tolist():
            own = seen[self.labels[seen] == label]
            circles = [(QPointF(*self.centres[at]), self.radii[at], self.radii[at]) for at in own]
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # slow on crowded paths
            if label in self.capsules:
                painter.fillPath(self.capsules[label], class_colour(label, 0.08))
            if (surrounds & (self.labels == label)).any():
                painter.fillRect(view, class_colour(label, 0.13))
            elif is_few:
                union = QPainterPath()
                union.setFillRule(Qt.FillRule.WindingFill)  # one even tint, however many overlap
                for circle in circles:
                    union.addEllipse(*circle)
                painter.fillPath(union, class_colour(label, 0.13))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, is_few)
            painter.setPen(pg.mkPen(class_colour(label, 0.7 if is_few else 0.35)))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for circle in circles:
                painter.drawEllipse(*circle)
        if self.selected is not None:
            painter.setPen(pg.mkPen(colour("text"), width=2))
            painter.setBrush(class_colour(self.labels[self.selected], 0.18))
            radius = self.radii[self.selected]
            painter.drawEllipse(QPointF(*self.centres[self.selected]), radius, radius)


def _capsule(line: QLineF, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(-radius, -radius, line.length() + 2 * radius, 2 * radius, radius, radius)
    return QTransform().translate(line.x1(), line.y1()).rotate(-line.angle()).map(path)
