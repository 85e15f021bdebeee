"""Spheres as one graphics item, drawn truly in the data's own units."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QTransform
from PySide6.QtWidgets import QStyleOptionGraphicsItem, QWidget

from fitbench.engine.arrays import Floats
from fitbench.engine.evaluation.plane import Plane
from fitbench.engine.hba.spheres import Spheres
from fitbench.gui.theme import class_colour, colour

_MOST_CAPSULES = 600
_FILLED_SCREENS = 12  # filling more than this many times the view's area is slow, and shows nothing
_SMOOTH_SPHERES = 400


class SphereItem(pg.GraphicsObject):
    """It paints circles in standard deviations; its transform makes them the right ellipses."""

    def __init__(self, spheres: Spheres, slides: Floats | None, plane: Plane) -> None:
        super().__init__()
        self.centres, self.radii, self.labels = (
            spheres.centres @ plane.basis,
            spheres.radii,
            spheres.labels,
        )
        self.selected: int | None = None
        self.setTransform(QTransform(plane.units[0], 0, 0, plane.units[1], *plane.origin))
        self.capsules: list[tuple[int, QLineF]] = []
        if slides is not None:
            lengths = slides.sum(axis=2) * np.hypot(*plane.basis.T)
            longest = np.argsort(-lengths, axis=None)[
                : min(np.count_nonzero(lengths), _MOST_CAPSULES)
            ]
            for sphere, axis in zip(*np.unravel_index(longest, lengths.shape), strict=True):
                ends = self.centres[sphere] + np.outer(
                    slides[sphere, axis] * (-1, 1), plane.basis[axis]
                )
                self.capsules.append((sphere, QLineF(*ends.ravel())))

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewRangeChanged(self) -> None:
        self.prepareGeometryChange()

    def sphere_at(self, x: float, y: float) -> int | None:
        """The smallest that holds the point."""
        point = self.transform().inverted()[0].map(QPointF(x, y))
        distances = np.hypot(*(self.centres - (point.x(), point.y())).T)
        inside = np.flatnonzero(
            distances <= self.radii * (1 + 1e-6)
        )  # a row may lie on the surface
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
        seen = seen[np.argsort(self.radii[seen])]
        areas = np.minimum(np.pi * self.radii[seen] ** 2 / max(4 * half.prod(), 1e-300), 1)
        filled = areas.cumsum() < _FILLED_SCREENS
        painter.setRenderHint(
            QPainter.RenderHint.Antialiasing, len(seen) < _SMOOTH_SPHERES or bool(self._exportOpts)
        )
        for sphere, line in self.capsules:
            tone = class_colour(self.labels[sphere], min(0.08, 4 / len(self.capsules)))
            painter.setPen(QPen(tone, 2 * self.radii[sphere], c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(line)
        for label in np.unique(self.labels[seen]).tolist():
            painter.setPen(pg.mkPen(class_colour(label, 0.75)))
            for fill in (True, False):
                painter.setBrush(class_colour(label, 0.09) if fill else Qt.BrushStyle.NoBrush)
                group = seen[(self.labels[seen] == label) & (filled == fill)]
                for (x, y), radius in zip(
                    self.centres[group].tolist(), self.radii[group].tolist(), strict=True
                ):
                    painter.drawEllipse(QPointF(x, y), radius, radius)
        if self.selected is not None:
            painter.setPen(pg.mkPen(colour("text"), width=2))
            painter.setBrush(class_colour(self.labels[self.selected], 0.18))
            radius = self.radii[self.selected]
            painter.drawEllipse(QPointF(*self.centres[self.selected]), radius, radius)
