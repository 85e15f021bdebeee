"""What the window shows before any data is open."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from fitbench.datasets import SUMMARIES, dataset
from fitbench.gui.opening import Opener, recent_files
from fitbench.gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    label,
    panel,
    row,
    scrolling,
)

_COLUMNS = 3


class Welcome(QWidget):
    """A place to drop a file, and tiles for the recent files and the bundled sets."""

    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self._opener = opener
        invitation = label("Drop an ARFF, CSV, Excel, project or model file here, or", "muted")
        choose = button("Open a file…", opener.choose, "Ctrl+O", "primary")
        drop = panel(row(STRETCH, invitation, choose, STRETCH, gap=12, margin=30), "drop")
        tagline = label("Train a classifier, test it fairly, and see why it works.", "muted")
        page = column(column(label("Fitbench", "welcome"), tagline, gap=0), drop, gap=20)
        recent = [(path.name, str(path.parent), path) for path in recent_files()[:_COLUMNS]]
        bundled = [(name, summary, dataset(name)) for name, summary in SUMMARIES.items()]
        for title, entries in (("Recent files", recent), ("Bundled data sets", bundled)):
            if entries:
                page.addLayout(column(label(title, "title"), self._tiles(entries)))
        content = panel(page)
        content.setMaximumWidth(1140)
        centred = row(STRETCH, (content, 100), STRETCH, margin=24)
        self.setLayout(column(scrolling(column(STRETCH, centred, STRETCH, STRETCH))))

    def _tiles(self, entries: list[tuple[str, str, Path]]) -> QGridLayout:
        grid = QGridLayout()
        for position, entry in enumerate(entries):
            grid.addWidget(self._tile(*entry), *divmod(position, _COLUMNS))
        for position in range(_COLUMNS):
            grid.setColumnStretch(position, 1)
        return grid

    def _tile(self, name: str, detail: str, path: Path) -> QPushButton:
        tile = button("", partial(self._opener.open, path), detail, "tile")
        tile.setAccessibleName(name)
        lines = ElidedLabel(name, "title"), ElidedLabel(detail, "muted")
        for line in lines:
            line.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        tile.setLayout(column(*lines, gap=0, margin=10))
        tile.setFixedHeight(60)
        return tile
