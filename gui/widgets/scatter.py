"""Rows as dots in their classes' colours, and the choice of axes."""

from collections.abc import Callable, Iterator

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.learners.regions import Regions
from fitbench.engine.studies.projection import COMPONENTS
from fitbench.gui.theme import class_colour, colour
from fitbench.gui.widgets.basic import Choice, label, row
from fitbench.gui.widgets.plot import Plot


def sample_note(drawn: int, rows: int) -> str:
    """Says that only a sample is drawn; "" if all the rows are."""
    return f"A sample of {drawn:,} of the {rows:,} rows is drawn." if drawn < rows else ""


def by_class(classes: Ints, opacity: float) -> Iterator[tuple[Mask, QColor]]:
    """Each class's rows and colour. The larger classes come first, so as to lie underneath."""
    labels, counts = np.unique(classes, return_counts=True)
    for each in labels[np.argsort(-counts, stable=True)].tolist():
        yield classes == each, class_colour(each, opacity) if each >= 0 else colour("faint")


class Scatter(Plot):
    """A plot of rows, perhaps over a model's decision regions."""

    def add_rows(self, points: Floats, classes: Ints) -> None:
        """Draw each row as a dot in its class's colour."""
        size, opacity = 4, 0.6
        if len(points) < 400:
            size, opacity = 8, 0.85
        elif len(points) < 2500:
            size, opacity = 6, 0.8
        for members, fill in by_class(classes, opacity):
            self.add_dots(points[members], fill, size)

    def add_regions(self, regions: Regions, swapped: bool = False) -> None:
        """Tint the background by the class that the model answers there."""
        answers, bounds = regions.answers, regions.bounds
        if swapped:
            answers, bounds = answers.T, bounds[::-1]
        tints = [class_colour(at, 0.2) for at in range(answers.max() + 1)]
        table = np.array([each.getRgb() for each in (*tints, QColor("transparent"))], np.uint8)
        image = pg.ImageItem(table[answers], levels=(0, 255))
        image.setRect(QRectF(*bounds[:, 0], *np.diff(bounds)[:, 0]))
        image.setZValue(-10)
        self.addItem(image, ignoreBounds=True)

    def frame(self, points: Floats, margin: float = 0.06) -> None:
        """Zoom to these points, with a margin that is a fraction of their range."""
        if np.isfinite(points).all(axis=1).any():
            low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
            room = np.isclose(low, high, 1e-12, 1e-14)  # an axis along which nothing varies
            x, y = zip(low - room, high + room, strict=True)
            self.setRange(xRange=x, yRange=y, padding=margin)


class AxesChoice(QWidget):
    """With `components`, the first two entries are principal components, which go together."""

    def __init__(self, changed: Callable[[], object], components: bool = False) -> None:
        super().__init__()
        self._changed, self._components = changed, components
        self._names: list[str] = []
        self.axes = 0, 1
        self._boxes = Choice("Across", 11), Choice("Up", 11)
        for side, box in enumerate(self._boxes):
            box.activated.connect(lambda index, side=side: self._choose(side, index))
        self.setLayout(
            row(label("X", "muted"), self._boxes[0], label("Y", "muted"), self._boxes[1], gap=5)
        )

    def offer(self, names: list[str], usual: tuple[int, int]) -> None:
        """The choice stays while the names do."""
        if names != self._names:
            self._names, self.axes = names, usual
            for box, index in zip(self._boxes, usual, strict=True):
                box.offer(names, index)

    def _choose(self, side: int, index: int) -> None:
        other = self.axes[1 - side] if self.axes[1 - side] != index else self.axes[side]
        if self._components and (index in COMPONENTS) != (other in COMPONENTS):
            attributes = (at for at in range(2, len(self._names)) if at != index)
            other = 1 - index if index in COMPONENTS else next(attributes, index)
        self.show_axes((other, index) if side else (index, other))

    def show_axes(self, axes: tuple[int, int]) -> None:
        """Choose both axes, as the user might."""
        self.axes = axes
        for box, chosen in zip(self._boxes, self.axes, strict=True):
            box.setCurrentIndex(chosen)
        self._changed()
