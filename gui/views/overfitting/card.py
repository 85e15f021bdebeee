"""A plot of further work on a run, or else the button that starts that work."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QStackedWidget, QWidget

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.errors import InputError
from fitbench.engine.result import Result
from fitbench.engine.studies.error_graph import ErrorGraph
from fitbench.gui.state import State
from fitbench.gui.widgets.basic import Card, button, column, label, panel, placeholder
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.plot import Plot


class StudyCard(Card):
    def __init__(self, state: State, title: str, action: str, *tools: QWidget) -> None:
        self.state, self.plot = state, Plot(title)
        self.result: Result | None = None
        self.plot.setMouseEnabled(False, False)
        self.caption, self._offer = label("", "muted", wrap=True), label("", "muted", wrap=True)
        self._button, self._faces = button(action, self.begin), QStackedWidget()
        self._faces.addWidget(placeholder(self._offer, self._button, role=""))
        self._faces.addWidget(panel(column((self.plot, 1), self.caption, gap=4)))
        self._figure_tools = figure_tools(self.plot)
        super().__init__(title, self._faces, *tools, *self._figure_tools)

    def show_run(self, result: Result) -> None:
        self.result = result
        self.redraw()

    def redraw(self) -> None:
        raise NotImplementedError

    def begin(self) -> None:
        raise NotImplementedError

    def offer(self, text: str, fits: int = 0) -> None:
        """Without fits, there is nothing to start."""
        self._offer.setText(
            f"{text}\nIt trains the learner about {fits:,} times." if fits else text
        )
        self._button.setVisible(bool(fits))
        self._turn(0)

    def refuse(self, error: InputError) -> None:
        self._offer.setText(str(error))

    def show_plot(self, caption: str) -> None:
        self.caption.setText(caption)
        self._turn(1)

    def _turn(self, face: int) -> None:
        self._faces.setCurrentIndex(face)
        for tool in self._figure_tools:
            tool.setVisible(bool(face))

    def add_costs(
        self,
        x: Floats,
        graph: ErrorGraph,
        costs: Floats,
        tone: QColor,
        dashed: bool = False,
        band: bool = True,
    ) -> None:
        mean, spread = graph.mean(costs), graph.spread(costs)
        if band:
            edges = (pg.PlotCurveItem(x, y) for y in (np.maximum(mean - spread, 0), mean + spread))
            fill = QColor(tone)
            fill.setAlphaF(0.14)
            self.plot.addItem(pg.FillBetweenItem(*edges, brush=fill))
        self.plot.add_line((x, mean), tone, 2, dashed)
        self.plot.add_dots(np.column_stack([x, mean]), tone, 4 if dashed else 7)

    def log_ticks(self, places: Sequence[float] | Floats) -> None:
        """For values that are plotted as their logarithms."""
        low, high = np.log10(min(places)), np.log10(max(places))
        steps = (1, 2, 5) if high - low < 3 else (1,)
        powers = range(int(np.floor(low)), int(high) + 1)
        values = [step * 10.0**power for power in powers for step in steps]
        self.plot.getAxis("bottom").setTicks([[(np.log10(x), f"{x:,.10g}") for x in values]])
