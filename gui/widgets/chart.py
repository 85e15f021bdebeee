"""Drawing a chart block on a plot."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.chart import Chart, Series
from fitbench.gui.theme import class_colour, colour
from fitbench.gui.widgets.plot import Plot

_WIDEST_NAME = 340  # pixels
_FEWEST_ROWS = 7


def plotted_x(chart: Chart, x: Floats) -> Floats:
    """Where these values of the chart lie on the plot."""
    return np.log10(x) if chart.log_x else x


def draw_chart(plot: Plot, chart: Chart) -> None:
    """Replace whatever the plot shows."""
    legend = [(each.name, _tone(each)) for each in chart.series if each.name]
    plot.begin(chart.x_title, chart.y_title, legend)
    plot.invertX(chart.reverse_x)
    plot.invertY(bool(chart.row_names))
    plot.getAxis("left").setWidth(None)
    if chart.log_x:
        ticks = [(np.log10(tick), f"{tick:,.10g}") for tick in chart.log_ticks]
        plot.getAxis("bottom").setTicks([ticks])
    if chart.y_span:
        plot.setYRange(*chart.y_span, padding=0.02)
    if chart.row_names:
        _name_rows(plot, chart)
    for series in chart.series:
        if chart.row_names:
            _add_in_rows(plot, chart, series)
        else:
            _add(plot, series, plotted_x(chart, series.x))


def _name_rows(plot: Plot, chart: Chart) -> None:
    elided, mode = plot.fontMetrics().elidedText, Qt.TextElideMode.ElideMiddle
    names = [elided(" ".join(name.split()), mode, _WIDEST_NAME) for name in chart.row_names]
    axis = plot.getAxis("left")
    axis.setTicks([list(enumerate(names))])
    axis.setWidth(max(map(plot.fontMetrics().horizontalAdvance, names)) + 14)
    spare = max(_FEWEST_ROWS - len(names), 0) / 2  # so that a few bars do not fill the plot
    plot.setYRange(-0.6 - spare, len(names) - 0.4 + spare, padding=0)
    x = plotted_x(chart, chart.all_x)
    if x.min() < x.max():
        plot.setXRange(x.min(), x.max(), padding=0.03)
    origin = plotted_x(chart, np.array(chart.origin))
    plot.addItem(pg.InfiniteLine(float(origin), pen=colour("faint")))


def _add_in_rows(plot: Plot, chart: Chart, series: Series) -> None:
    tone, x, y = _tone(series), plotted_x(chart, series.x), series.y
    if not len(x):
        return
    is_bars = series.style == "row-bars"
    if is_bars:
        plot.addItem(pg.BarGraphItem(x0=0, x1=x, y=y, height=0.66, brush=tone, pen=pg.mkPen(None)))
    if series.whiskers is not None:
        gaps = np.full((len(x), 1), np.nan)  # which break the line between the rows
        ends = np.hstack([plotted_x(chart, series.whiskers), gaps]).ravel()
        if np.isfinite(ends).any():
            plot.add_line((ends, y.repeat(3)), colour("text") if is_bars else tone)
    if not is_bars:
        plot.add_dots(np.column_stack([x, y]), tone, 9)


def _tone(series: Series) -> QColor:
    return colour(series.colour) if isinstance(series.colour, str) else class_colour(series.colour)


def _add(plot: Plot, series: Series, x: Floats) -> None:
    tone, y = _tone(series), series.y
    if series.spread is not None:
        lower = np.maximum(y - series.spread, np.nanmin(y, initial=0))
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
