"""Drawing a chart block on a plot."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.chart import Chart, Series
from fitbench.gui.theme import class_colour, colour
from fitbench.gui.widgets.plot import Plot


def plotted_x(chart: Chart, x: Floats) -> Floats:
    """Where these values of the chart lie on the plot."""
    return np.log10(x) if chart.log_x else x


def draw_chart(plot: Plot, chart: Chart) -> None:
    """Replace whatever the plot shows."""
    plot.begin(chart.x_title, chart.y_title, [(each.name, _tone(each)) for each in chart.series])
    plot.invertX(chart.reverse_x)
    if chart.log_x:
        _log_ticks(plot, np.concatenate([each.x for each in chart.series]))
    for series in chart.series:
        _add(plot, series, plotted_x(chart, series.x))


def _tone(series: Series) -> QColor:
    return colour(series.colour) if isinstance(series.colour, str) else class_colour(series.colour)


def _add(plot: Plot, series: Series, x: Floats) -> None:
    tone, y = _tone(series), series.y
    if series.spread is not None:
        lower = np.maximum(y - series.spread, min(y.min(), 0))
        fill = QColor(tone)
        fill.setAlphaF(0.14)
        edges = pg.PlotCurveItem(x, lower), pg.PlotCurveItem(x, y + series.spread)
        plot.addItem(pg.FillBetweenItem(*edges, brush=fill))
    if series.style == "bars":
        plot.addItem(
            pg.BarGraphItem(x0=x[:-1], x1=x[1:], height=y, brush=tone, pen=colour("surface"))
        )
    elif series.style == "ring":
        plot.add_dots(np.column_stack([x, y]), None, 17, tone)
    else:
        plot.add_line((x, y), tone, 2, dashed=series.style == "dashed")
    if series.style == "points":
        plot.add_dots(np.column_stack([x, y]), tone)


def _log_ticks(plot: Plot, values: Floats) -> None:
    low, high = np.log10(values.min()), np.log10(values.max())
    steps = (1, 2, 5) if high - low < 3 else (1,)
    powers = range(int(np.floor(low)), int(high) + 1)
    ticks = [step * 10.0**power for power in powers for step in steps]
    plot.getAxis("bottom").setTicks([[(np.log10(tick), f"{tick:,.10g}") for tick in ticks]])
