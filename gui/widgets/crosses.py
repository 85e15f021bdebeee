"""Mistakes in a scatter."""

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.gui.theme import blend, class_colour, colour
from fitbench.gui.widgets.plot import Plot


def add_crosses(plot: Plot, points: Floats, classes: Ints, size: float) -> None:
    """A cross for each row, in its true class's colour with a stronger edge."""
    for label in np.unique(classes).tolist():
        fill = class_colour(label)
        plot.add_dots(points[classes == label], fill, size, blend(fill, colour("text"), 0.3), "x")
