"""The few figures that say how a run went."""

from functools import partial

from PySide6.QtWidgets import QWidget

from fitbench.engine.reports.headline import Figure, headline
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import ElidedLabel, column, panel, row, tooltip


class Headline(View):
    """A row of tiles for the selected run. `with_area` adds one for the ROC area."""

    def __init__(self, state: State, with_area: bool = False) -> None:
        super().__init__(state, state.selection_changed)
        self._with_area = with_area
        self._tiles: list[QWidget] = []
        self._row = row()
        self.setLayout(self._row)

    def refresh(self) -> None:
        self.setFixedHeight(20 + 5 * self.fontMetrics().lineSpacing())  # the text may have grown
        result = self.state.selected
        if result is None:
            return
        work = partial(headline, result, self._with_area)
        self.state.tasks.compute(self, work, self._show_figures)

    def _show_figures(self, figures: list[Figure]) -> None:
        for tile in self._tiles:
            tile.hide()
            tile.deleteLater()
        self._tiles = [_tile(figure) for figure in figures]
        for tile in self._tiles:
            self._row.addWidget(tile, 1)


def _tile(figure: Figure) -> QWidget:
    first, _, second = figure.detail.partition("\n")
    texts = (figure.title, "muted"), (figure.value, "figure"), (first, "muted"), (second, "muted")
    labels = [ElidedLabel(*text) for text in texts]
    for each in labels:
        each.setToolTip(tooltip(f"{first} {second}\n{figure.help}"))
    layout = column(*labels, gap=0)
    layout.setContentsMargins(12, 6, 8, 6)
    tile = panel(layout, "card")
    tile.setAccessibleName(figure.title)
    return tile
