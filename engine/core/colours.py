"""One colour for each class, the same in every view and report."""

from colorsys import hsv_to_rgb

# Okabe and Ito's colour-blind-safe set, with grey in place of black.
_FIRST = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#d9cb30", "#8a8a8a")


TONES = {"text": "#1c2330", "faint": "#99a1af", "right": "#2f7fe0", "wrong": "#f08a24"}
"""The colours of whatever is no class, as reports draw them. The window's theme has the same."""


def class_hex(label: int) -> str:
    """A class's colour, as “#rrggbb”. “No answer”, which is −1, is grey."""
    if label < len(_FIRST):
        return _FIRST[label]
    parts = hsv_to_rgb(label * 0.381966 % 1, 0.4 + label % 3 * 0.2, 0.9 - label % 2 * 0.25)
    return "#" + bytes(round(255 * part) for part in parts).hex()
