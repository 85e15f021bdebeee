"""Tables of figures for models' descriptions, short however large the model."""

from collections.abc import Sequence

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.learners.encoding import Encoder

MOST_ROWS, MOST_COLUMNS, LONGEST_NAME = 100, 10, 40


def listing(names: Sequence[str], headings: Sequence[str], figures: Floats | Ints) -> str:
    """`figures` is names × headings, with NaN for a blank. The first of each are shown."""
    lines = [["", *map(_short, headings[:MOST_COLUMNS])]] + [
        [_short(name), *map(_figure, row[:MOST_COLUMNS])]
        for name, row in zip(names[:MOST_ROWS], figures, strict=False)
    ]
    name_width, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    text = [
        "  ".join([name.ljust(name_width), *map(str.rjust, cells, widths)]).rstrip()
        for name, *cells in lines
    ]
    for hidden, what in (len(names) - MOST_ROWS, "rows"), (len(headings) - MOST_COLUMNS, "columns"):
        if hidden > 0:
            text.append(f"… further {what} not shown: {hidden:,}")
    return "\n".join(text)


def ranking(names: Sequence[str], heading: str, figures: Floats | Ints) -> str:
    """One figure for each name, the largest first."""
    order = np.argsort(-figures, kind="stable")
    return listing([names[index] for index in order], [heading], figures[order, None])


def weight_listing(
    encoder: Encoder, headings: Sequence[str], weights: Floats, intercepts: Floats
) -> str:
    """A linear model in full: `weights` is encoded columns × headings."""
    names, scale = encoder.names, encoder.scale
    moments = np.full((len(names), 2), np.nan)
    moments[: len(scale.inputs)] = np.column_stack([scale.means, scale.deviations])
    order = np.argsort(-np.abs(weights).max(axis=1), kind="stable")
    shown = slice(MOST_COLUMNS)
    first_row = np.r_[np.nan, np.nan, intercepts[shown]]
    figures = np.vstack([first_row, np.hstack([moments, weights[:, shown]])[order]])
    names, headings = ["(intercept)", *(names[at] for at in order)], ["mean", "sd", *headings]
    if not len(scale.inputs):
        return listing(names, headings[2:], figures[:, 2:])
    note = "A number's weight multiplies (value − mean) / sd."
    return f"{note}\n\n{listing(names, headings, figures)}"


def _short(name: str) -> str:
    name = name.replace("\n", " ")
    return name if len(name) <= LONGEST_NAME else f"{name[:24]}…{name[25 - LONGEST_NAME :]}"


def _figure(value: float) -> str:
    if np.isnan(value):
        return ""
    if value == round(value) and abs(value) < 1e9:
        return str(round(value))
    return f"{value:.4f}" if 1e-4 <= abs(value) < 1e6 else f"{value:.3g}"
