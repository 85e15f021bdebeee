"""The tools of anything drawn on a graphics scene."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QGraphicsView, QToolButton

from fitbench.gui.widgets.basic import card_around, link
from fitbench.gui.widgets.filling import fill_tool

_LONGEST_COPIED = 8000  # pixels


def figure_tools(
    view: QGraphicsView, fuller_views: Callable[[], Mapping[str, QGraphicsView]] = dict
) -> tuple[QToolButton, ...]:
    """The links that copy a plot or picture, export it, and let it fill the window.

    `fuller_views` makes named views that an export offers first, such as a tree with all levels.
    """

    def title() -> str:
        card = card_around(view)
        return (card.title.text() if card else "") or view.accessibleName()

    def export() -> None:
        from fitbench.gui.widgets.figure_dialog import FigureDialog  # it loads pyqtgraph

        FigureDialog(view.window(), title(), {**fuller_views(), "As on the screen": view}).open()

    def copy() -> None:
        from fitbench.gui.widgets.figure_dialog import usual_printout

        printout = usual_printout(view, title())
        longest = max(printout.inches.width(), printout.inches.height())
        resolution = min(printout.dots_per_inch, int(_LONGEST_COPIED / longest))
        QGuiApplication.clipboard().setImage(replace(printout, dots_per_inch=resolution).image())

    return (
        link("Copy", copy, "Copy the figure"),
        link("Export…", export, "Save the figure as PNG, SVG or PDF, at a size that you choose"),
        fill_tool(view),
    )
