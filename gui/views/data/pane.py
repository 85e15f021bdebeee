"""What the panes of Preprocess share."""

from collections.abc import Iterator, Sequence

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from fitbench.engine.checks.profile import Histogram, Profile
from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.table import Kind, Table
from fitbench.gui.state import State
from fitbench.gui.theme import class_colour, colour
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import tooltip
from fitbench.gui.widgets.legend import class_legend


class ProfilePane(View):
    """Shows the data as the filters leave it, once in sight."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.profile: Profile | None = None

    def show_profile(self, profile: Profile) -> None:
        """Show this profile, now or on coming into sight."""
        self.profile = profile
        self.invalidate()


def stacked_legend(table: Table, histograms: Sequence[Histogram]) -> list[tuple[str, QColor]]:
    """The name and colour of each layer of these histograms' bars."""
    classes = histograms[0].weights.shape[1] - 1 if histograms else 0
    legend = class_legend(table.class_attribute.labels[:classes])
    if classes and any(each.weights[:, -1].any() for each in histograms):
        legend.append(("other or no class", colour("faint")))
    return legend


def layers(histogram: Histogram) -> Iterator[tuple[QColor, Floats, Floats]]:
    """The colour of each layer of a histogram, with its top and its height in each bar."""
    weights = histogram.weights
    tops = weights.cumsum(axis=1)
    for label in np.flatnonzero(weights.any(axis=0)).tolist():
        fill = class_colour(label) if label < weights.shape[1] - 1 else colour("faint")
        yield fill, tops[:, label], weights[:, label]


def allow(tool: QWidget, help: str, unless: str = "") -> None:
    """Enable a tool, with its help; or disable it, with the reason `unless`."""
    tool.setEnabled(not unless)
    tool.setToolTip(tooltip(unless or help))


def range_text(profile: Profile, index: int) -> str:
    """An attribute's range, or its labels, in a few words."""
    attribute, found = profile.table.attributes[index], profile.figures[index]
    if not found.distinct:
        return "all missing"
    if attribute.labels:
        is_few = len(attribute.labels) <= 3
        return ", ".join(attribute.labels) if is_few else counted(found.distinct, "value")
    if attribute.kind is Kind.DATE:
        return f"{attribute.text(found.minimum)[:7]} to {attribute.text(found.maximum)[:7]}"
    low, high = (attribute.text(float(f"{end:.4g}")) for end in (found.minimum, found.maximum))
    return f"{low} to {high}"
