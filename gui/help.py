"""The manual, which needs no network, and the About box."""

import re
from importlib.metadata import version

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QMessageBox, QTextBrowser, QWidget

from fitbench.docs import FOLDER
from fitbench.gui.theme import colour
from fitbench.gui.widgets.basic import row

_WIDEST_PICTURE = 760


def pages() -> dict[str, str]:
    """Each page's file and title, in the order of the manual's index."""
    index = (FOLDER / "README.md").read_text("utf-8")
    return {name: title for title, name in re.findall(r"\[(.+?)\]\(([\w-]+\.md)\)", index)}


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        image = QImage(str(FOLDER / "images" / QUrl(name).fileName()))
        ratio = self.devicePixelRatio()
        image = image.scaledToWidth(
            round(_WIDEST_PICTURE * ratio), Qt.TransformationMode.SmoothTransformation
        )
        image.setDevicePixelRatio(ratio)
        return image


class Manual(QDialog):
    """The manual's pages, with a list of contents beside them."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Fitbench manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._files, self.contents, self.page = list(pages()), QListWidget(), _Page()
        self.contents.setAccessibleName("Contents")
        self.contents.addItems(list(pages().values()))
        self.contents.setFixedWidth(220)
        self.contents.currentRowChanged.connect(self._turn_to)
        self.page.setAccessibleName("Page")
        self.page.setOpenExternalLinks(True)
        self.page.document().setDocumentMargin(20)
        self.page.sourceChanged.connect(self._dress)
        self.setLayout(row(self.contents, (self.page, 1), margin=8))
        self.resize(1080, 720)
        self.contents.setCurrentRow(0)

    def _turn_to(self, index: int) -> None:
        if self.page.source().fileName() != self._files[index]:
            self.page.setSource(QUrl.fromLocalFile(FOLDER / self._files[index]))

    def _dress(self, source: QUrl) -> None:
        """Qt sets Markdown with cramped headings and tables."""
        if source.fileName() in self._files:
            self.contents.setCurrentRow(self._files.index(source.fileName()))
        document = self.page.document()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setCellPadding(4)
                style.setBorderBrush(colour("border"))
                table.setFormat(style)
        block = document.begin().next()
        while block.isValid():
            spacing = block.blockFormat()
            if spacing.headingLevel():
                spacing.setTopMargin(18)
                QTextCursor(block).setBlockFormat(spacing)
            block = block.next()


def show_about(parent: QWidget) -> None:
    """Show the version, the licence and the credits."""
    text = (
        f"Fitbench {version('fitbench')}\n\nA workbench for classification, under the MIT licence. "
        "It is built on Qt (LGPL), pyqtgraph, NumPy, Numba and scikit-learn.\n\n"
        "The manual credits the authors of the methods, and each bundled data file its makers."
    )
    QMessageBox.about(parent, "About Fitbench", text)
