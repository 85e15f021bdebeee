"""Copying and exporting anything drawn on a graphics scene."""

from pathlib import Path

from PySide6.QtCore import QMarginsF, QRectF
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QToolButton

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.saving import atomic
from fitbench.gui.theme import colour
from fitbench.gui.widgets.basic import link
from fitbench.gui.widgets.dialogs import ask_to_save

_KINDS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
_LONGEST_SIDE = 8000  # pixels


def figure_tools(view: QGraphicsView) -> tuple[QToolButton, QToolButton]:
    """The Copy and Export links of a plot or picture."""

    def export() -> None:
        if path := ask_to_save(view, "Export picture", view.accessibleName(), _KINDS):
            save_figure(view, path)

    def copy() -> None:
        QGuiApplication.clipboard().setImage(_image(view))

    return (
        link("Copy", copy, "Copy the picture"),
        link("Export…", export, "Save the picture as PNG, SVG or PDF"),
    )


def save_figure(view: QGraphicsView, path: Path) -> None:
    """Save it in the format that the path ends with."""
    size = view.sceneRect().size()
    with atomic(path) as draft:
        match path.suffix.lower():
            case ".svg":
                svg = QSvgGenerator()
                svg.setFileName(str(draft))
                svg.setResolution(view.logicalDpiX())
                svg.setSize(size.toSize())
                svg.setViewBox(QRectF(0, 0, size.width(), size.height()))
                _render(view, svg)
            case ".pdf":
                pdf = QPdfWriter(str(draft))
                pdf.setResolution(view.logicalDpiX())
                inches, exact = size / view.logicalDpiX(), QPageSize.SizeMatchPolicy.ExactMatch
                pdf.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exact))
                pdf.setPageMargins(QMarginsF())
                _render(view, pdf)
            case _ if not _image(view).save(str(draft)):
                raise InputError(f"Cannot write {path}. End its name in .png, .svg or .pdf.")


def _image(view: QGraphicsView) -> QImage:
    size = view.sceneRect().size()
    scale = min(2, _LONGEST_SIDE / max(size.width(), size.height()))
    image = QImage((size * scale).toSize(), QImage.Format.Format_RGB32)
    _render(view, image)
    return image


def _render(view: QGraphicsView, device: QPaintDevice) -> None:
    # pyqtgraph's items draw from cached pixels unless they are told of the export.
    plotted = [item for item in view.scene().items() if hasattr(item, "setExportMode")]
    page = QRectF(0, 0, device.width(), device.height())
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(page, colour("surface"))
        scale = page.width() / view.sceneRect().width()
        for item in plotted:
            item.setExportMode(
                True, {"antialias": True, "painter": painter, "resolutionScale": scale}
            )
        view.scene().render(painter, page, view.sceneRect())
    for item in plotted:
        item.setExportMode(False)
