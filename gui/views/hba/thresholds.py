"""Sliders for HBA's four thresholds, and the progress of the search for them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtWidgets import QGridLayout

from fitbench.engine.core.arrays import Floats
from fitbench.engine.meta.hba.objective import Outcome
from fitbench.engine.meta.hba.thresholds import SYMBOLS, Genome, Thresholds
from fitbench.gui.theme import colour, fix_width
from fitbench.gui.widgets.basic import Card, Slider, button, column, label, link
from fitbench.gui.widgets.figure import figure_tools
from fitbench.gui.widgets.plot import Plot

_HELP = (
    "How far the positive class's spheres may expand",
    "How far the other spheres may expand",
    "Positive spheres less dense than this are broken up",
    "Other spheres less dense than this are broken up",
)


class ThresholdsCard(Card):
    """Calls `moved` as a slider moves, and `start` to test the sliders' thresholds."""

    def __init__(self, moved: Callable[[], object], start: Callable[[], object]) -> None:
        self._moved, self._genome = moved, Genome(1, 1)
        self.thresholds = self._own = Thresholds()
        self._sliders = [
            Slider(name, partial(self._move, key), help)
            for (key, name), help in zip(SYMBOLS.items(), _HELP, strict=True)
        ]
        self._values, lines = [label() for _ in SYMBOLS], QGridLayout()
        lines.setVerticalSpacing(2)
        for at, (slider, value) in enumerate(zip(self._sliders, self._values, strict=True)):
            fix_width(value, 40)
            for place, part in enumerate((label(slider.accessibleName()), slider, value)):
                lines.addWidget(part, at, place)
        self._cost = label("", "muted", wrap=True)
        self._cost.setToolTip("On the calibration rows, which the search also saw: optimistic")
        body = column(lines, self._cost, button("Run with these thresholds", start), gap=6)
        super().__init__("Thresholds", body, link("Reset", self._reset, "Go back to the run's own"))

    def show_run(self, genome: Genome, thresholds: Thresholds) -> None:
        """Scale the sliders to a run, and put them at its thresholds."""
        self._genome, self._own = genome, thresholds
        self._place(thresholds)

    def show_outcome(self, outcome: Outcome, fallback: float, spheres_decide: bool) -> None:
        """What the sliders' thresholds cost, beside the cost with no spheres."""
        verb = "decide" if spheres_decide else "change the answer for"
        self._cost.setText(
            f"Calibration cost {outcome.cost:.1f}; with no spheres, {fallback:.1f}. "
            f"Spheres {verb} {outcome.affected:.0%} of the rows."
        )

    def _place(self, thresholds: Thresholds) -> None:
        for slider, gene in zip(self._sliders, self._genome.genes(thresholds), strict=True):
            slider.place(gene)
        self._take(thresholds)

    def _take(self, thresholds: Thresholds) -> None:
        self.thresholds = thresholds
        for value, text in zip(self._values, thresholds.spelled().values(), strict=True):
            value.setText(text)

    def _move(self, key: str, gene: float) -> None:
        value = getattr(self._genome.thresholds(np.full(4, gene)), key)
        self._take(replace(self.thresholds, **{key: value}))
        self._moved()

    def _reset(self) -> None:
        self._place(self._own)
        self._moved()


class SearchCard(Card):
    """The best and the median fitness of each generation."""

    def __init__(self) -> None:
        self._plot = Plot("Genetic search")
        self._plot.setMouseEnabled(False, False)
        super().__init__("Genetic search", self._plot, *figure_tools(self._plot))

    def show_history(self, history: Floats, spheres_decide: bool) -> None:
        """Draw the history, which is empty if the thresholds were set by hand."""
        tones = {"Best": colour("right"), "Median": colour("faint")}
        self.title.setText("Genetic search" if len(history) else "Set by hand: no search")
        self._plot.begin(
            "Generation", "Total cost" if spheres_decide else "Log loss", tones.items()
        )
        for fitness, tone in zip(history.T, tones.values(), strict=True):
            self._plot.add_line((np.arange(1, len(history) + 1), fitness), tone, 2)
