"""Colours, in light and in dark, and the size of the text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from string import Template

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from fitbench.engine.core.colours import class_hex
from fitbench.resources import resource

THEMES = ("System", "Light", "Dark")
TEXT_SIZES = (90, 100, 115, 130, 150, 175)  # in percent of the system's

_LIGHT_AND_DARK = {
    "window": ("#f3f4f7", "#1a1c21"),
    "surface": ("#ffffff", "#24272e"),
    "border": ("#e0e3e9", "#353943"),
    "outline": ("#c6cbd5", "#4a505c"),
    "text": ("#1c2330", "#e5e8ee"),
    "muted": ("#5a6474", "#a2aab8"),
    "faint": ("#99a1af", "#6d7583"),
    "accent": ("#2563c9", "#7fb0ff"),
    "primary": ("#2563c9", "#3470d4"),
    "selection": ("#e0ebfc", "#2e3f5c"),
    "error": ("#fde7e5", "#522b2b"),
    "note": ("#fdf3d8", "#453c22"),
    "right": ("#2f7fe0", "#3b82e0"),
    "wrong": ("#f08a24", "#d97a1e"),
}
_ROLES = {
    "window": ("Window",),
    "surface": ("Base", "AlternateBase", "Button", "ToolTipBase"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText", "HighlightedText"),
    "faint": ("PlaceholderText",),
    "selection": ("Highlight",),
    "accent": ("Link", "Accent"),
}
_PURPOSES = {shade: name for name, pair in _LIGHT_AND_DARK.items() for shade in pair[1:]}

_current: dict[str, str] = {}


def colour(name: str) -> QColor:
    """The current theme's colour for a purpose, such as "text" or "accent"."""
    return QColor(_current[name])


@contextmanager
def light_colours() -> Iterator[None]:
    """Within this, `colour` answers for the light theme, as a figure on paper needs."""
    before = dict(_current)
    _current.update({name: light for name, (light, _) in _LIGHT_AND_DARK.items()})
    try:
        yield
    finally:
        _current.update(before)


def in_theme(tone: QColor) -> QColor:
    """For one of the dark theme's colours, the current one of its purpose. Others stay."""
    made = QColor(_current.get(_PURPOSES.get(tone.name(), ""), tone.name()))
    made.setAlpha(tone.alpha())
    return made


def class_colour(label: int, opacity: float = 1.0) -> QColor:
    """The colour of the class with this index, which is the same in every theme."""
    made = QColor(class_hex(label))
    made.setAlphaF(opacity)
    return made


def blend(start: QColor, end: QColor, fraction: float) -> QColor:
    """The colour that lies this fraction of the way from `start` to `end`."""

    def mixed(first: int, second: int) -> int:
        return round(first + (second - first) * fraction)

    return QColor(
        mixed(start.red(), end.red()),
        mixed(start.green(), end.green()),
        mixed(start.blue(), end.blue()),
    )


def text_size() -> int:
    """The one of `TEXT_SIZES` that the user has chosen."""
    chosen = str(QSettings().value("text size"))
    return next((size for size in TEXT_SIZES if str(size) == chosen), 100)


def fix_width(widget: QWidget, width: int) -> None:
    """Give a widget a width, in pixels at the usual size of text, that grows with the text."""
    widget.setProperty("usualWidth", width)
    widget.setFixedWidth(width * text_size() // 100)


def apply_theme(theme: str) -> None:
    """Give the whole program one of `THEMES`, and the chosen size of text."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = system_is_dark if theme == "System" else theme == "Dark"
    wanted = {name: pair[dark] for name, pair in _LIGHT_AND_DARK.items()}
    size = text_size()
    if wanted == _current and size == application.property("textSize"):
        return
    _resize_text(application, size)
    _current.update(wanted)
    palette = QPalette(colour("surface"), colour("window"))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], colour(name))
    application.setPalette(palette)
    sheet = resource("theme.qss")
    template = Template(sheet.read_text("utf-8"))
    rules = template.substitute(_current, folder=sheet.parent.as_posix())
    scaled = re.sub(
        r"(font-size|min-height|max-height): (\d+)px",
        lambda rule: f"{rule[1]}: {int(rule[2]) * size // 100}px",
        rules,
    )
    application.setStyleSheet(scaled)


def _resize_text(application: QApplication, size: int) -> None:
    before = application.property("textSize") or 100
    application.setProperty("textSize", size)
    if size == before:
        return
    font = application.font()
    font.setPointSizeF(font.pointSizeF() * size / before)
    application.setFont(font)
    for widget in application.allWidgets():
        if widget.property("usualWidth"):
            fix_width(widget, widget.property("usualWidth"))
