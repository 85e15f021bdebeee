"""Choosing a figure's title, size and resolution, beside a preview."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QSettings, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QPixmap
from PySide6.QtWidgets import QFormLayout, QGraphicsView, QLineEdit, QWidget

from fitbench.engine.core.errors import InputError
from fitbench.gui.widgets.basic import STRETCH, Choice, Notice, column, label, panel, row
from fitbench.gui.widgets.dialogs import Dialog, ask_to_save
from fitbench.gui.widgets.editors import NumberBox
from fitbench.gui.widgets.printing import LONGEST_SIDE, MM_PER_INCH, Printout

_KINDS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
_PREVIEW_WIDTH, _PREVIEW_HEIGHT = 560, 460
_NUMBERS = {  # each with its label and its limits
    "width": ("Width (mm)", 60, LONGEST_SIDE),
    "height": ("Height (mm)", 50, LONGEST_SIDE),
    "dots_per_inch": ("Resolution (dpi)", 72, 1200),
}


def usual_printout(view: QGraphicsView, title: str) -> Printout:
    """At the resolution and, for a plot, the size of the last export: a paper's figures match."""
    printout, last = Printout.of(view, title), QSettings()

    def remembered(key: str) -> int:
        return int(str(last.value(f"figure/{key}", round(getattr(printout, key)))))

    printout = replace(printout, dots_per_inch=remembered("dots_per_inch"))
    if printout.keeps_shape:
        return printout
    return replace(printout, width=remembered("width"), height=remembered("height"))


class FigureDialog(Dialog):
    """Exports one of `views`, which are named ways to show the same thing."""

    def __init__(self, parent: QWidget, title: str, views: Mapping[str, QGraphicsView]) -> None:
        super().__init__(parent, "Export figure", "Save…")
        self._views = list(views.values())
        self._title = QLineEdit(title, placeholderText="None")
        self._title.textEdited.connect(self._show_preview)
        self._part = Choice("Show")
        self._part.addItems(list(views))
        self._part.activated.connect(self._start_over)
        form = QFormLayout()
        self._boxes = {
            key: NumberBox(low, high, whole=True) for key, (_, low, high) in _NUMBERS.items()
        }
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._title.setAccessibleName("Title")
        form.addRow("Title", self._title)
        if len(views) > 1:
            form.addRow("Show", self._part)
        for key, box in self._boxes.items():
            box.setAccessibleName(_NUMBERS[key][0])
            box.valueChanged.connect(self._show_preview)
            form.addRow(_NUMBERS[key][0], box)
        self._size, self._problem = label("", "muted", wrap=True), Notice(narrow=True)
        settings = panel(column(form, self._size, self._problem, STRETCH))
        settings.setFixedWidth(340)
        self._preview = label()
        self._preview.setAccessibleName("Preview")
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._preview.setFixedSize(_PREVIEW_WIDTH, _PREVIEW_HEIGHT)
        self.fill(row(self._preview, settings, gap=14))
        self._start_over()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not is_enter:  # in a box, Enter only updates the preview
            super().keyPressEvent(event)

    def accept(self) -> None:
        """Ask for a file and save the figure. The dialog stays if that fails."""
        printout = self._printout()
        name = printout.title or printout.view.accessibleName()
        path = ask_to_save(self, "Export figure", name, _KINDS)
        if path is None:
            return
        try:
            printout.save(path)
        except InputError as error:
            self._problem.say(error)
            return
        for key in ["dots_per_inch"] if printout.keeps_shape else _NUMBERS:
            QSettings().setValue(f"figure/{key}", getattr(printout, key))
        super().accept()

    def _printout(self) -> Printout:
        numbers = {key: round(box.value()) for key, box in self._boxes.items()}
        return Printout(self._views[self._part.currentIndex()], self._title.text(), **numbers)

    def _start_over(self) -> None:
        usual = usual_printout(self._views[self._part.currentIndex()], self._title.text())
        for key, box in self._boxes.items():
            with QSignalBlocker(box):
                box.setValue(getattr(usual, key))
        self._show_preview()

    def _show_preview(self) -> None:
        printout, height = self._printout(), self._boxes["height"]
        inches, sharpness = printout.inches, self.devicePixelRatioF()
        if printout.keeps_shape:
            height.setEnabled(False)
            height.setToolTip("This picture keeps its shape, so its height follows its width.")
            with QSignalBlocker(height):
                height.setMinimum(1)
                height.setValue(inches.height() * MM_PER_INCH)
        pixels = (inches * printout.dots_per_inch).toSize()
        self._size.setText(
            f"As PNG, {pixels.width():,} × {pixels.height():,} pixels. "
            "SVG and PDF are sharp at any size."
        )
        fitting = min(_PREVIEW_WIDTH / inches.width(), _PREVIEW_HEIGHT / inches.height())
        small = replace(printout, dots_per_inch=max(int(fitting * sharpness), 1))
        preview = QPixmap.fromImage(small.image())
        preview.setDevicePixelRatio(sharpness)
        self._preview.setPixmap(preview)
        self._problem.hide()
