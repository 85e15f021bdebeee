"""Tables of figures for models' descriptions, short however large the model."""

from collections.abc import Sequence

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.grid import Grid
from fitbench.engine.learners.encoding import Encoder

MOST_ROWS, MOST_COLUMNS, LONGEST_NAME = 100, 10, 40


def listing(names: Sequence[str], headings: Sequence[str], figures: Floats | Ints) -> str:
    """`figures` is names × headings, with NaN for a blank. The first of each are shown."""
    header = ["", *map(shortened, headings[:MOST_COLUMNS])]
    lines = [
        [shortened(name), *map(_figure, row[:MOST_COLUMNS])]
        for name, row in zip(names[:MOST_ROWS], figures, strict=False)
    ]
    text = [Grid("", header, lines).as_text()]
    if len(names) > MOST_ROWS:
        text.append(f"… further rows not shown: {len(names) - MOST_ROWS:,}")
    if len(headings) > MOST_COLUMNS:
        text.append(f"… further columns not shown: {len(headings) - MOST_COLUMNS:,}")
    return "\n".join(text)


def weight_listing(
    encoder: Encoder, headings: Sequence[str], weights: Floats, intercepts: Floats
) -> str:
    """A linear model in full: `weights` is encoded columns × headings."""
    names, scale = encoder.names, encoder.scale
    centres = 0 * scale.means if encoder.is_sparse else scale.means
    moments = np.full((len(names), 2), np.nan)
    moments[: len(scale.inputs)] = np.column_stack([centres, scale.deviations])
    order = np.argsort(-np.abs(weights).max(axis=1), kind="stable")
    shown = slice(MOST_COLUMNS)
    first_row = np.r_[np.nan, np.nan, intercepts[shown]]
    figures = np.vstack([first_row, np.hstack([moments, weights[:, shown]])[order]])
    names = ["(intercept)", *(names[at] for at in order)]
    headings = ["mean", "sd", *headings]
    if not len(scale.inputs):
        return listing(names, headings[2:], figures[:, 2:])
    note = "A number's weight multiplies (value − mean) / sd."
    return f"{note}\n\n{listing(names, headings, figures)}"


def shortened(name: str, most: int = LONGEST_NAME) -> str:
    """On one line, and with its middle left out if it has more than `most` characters."""
    name = name.replace("\n", " ")
    if len(name) <= most:
        return name
    start = most * 3 // 5
    end = most - start - 1
    return f"{name[:start]}…{name[-end:]}"


def _figure(value: float) -> str:
    if np.isnan(value):
        return ""
    if value == round(value) and abs(value) < 1e9:
        return str(round(value))
    return f"{value:.4f}" if 1e-4 <= abs(value) < 1e6 else f"{value:.3g}"
