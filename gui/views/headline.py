"""The few figures that say how a run went."""

from PySide6.QtWidgets import QWidget

from fitbench.engine.reports.headline import Figure, headline
from fitbench.gui.state import State
from fitbench.gui.views.base import View
from fitbench.gui.widgets.basic import ElidedLabel, column, panel, row, tooltip


class Headline(View):
    def __init__(self, state: State) -> None:
        super().__init__(state, state.selection_changed)
        self._tiles: list[QWidget] = []
        self._row = row()
        self.setLayout(self._row)
        self.setFixedHeight(90)

    def refresh(self) -> None:
        if result := self.state.selected:
            self.state.tasks.compute(self, lambda: headline(result), self._show_figures)

    def _show_figures(self, figures: list[Figure]) -> None:
        for tile in self._tiles:
            tile.setParent(None)
        self._tiles = [_tile(figure) for figure in figures]
        for tile in self._tiles:
            self._row.addWidget(tile, 1)


def _tile(figure: Figure) -> QWidget:
    texts = (figure.title, "muted"), (figure.value, "figure"), (figure.detail, "muted")
    labels = [ElidedLabel(*text) for text in texts]
    for each in labels:
        each.setToolTip(tooltip(f"{figure.detail}\n{figure.help}"))
    layout = column(*labels, gap=0)
    layout.setContentsMargins(12, 8, 12, 8)
    tile = panel(layout, "card")
    tile.setAccessibleName(figure.title)
    return tile
