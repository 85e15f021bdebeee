"""One class's curves in one or more runs, as charts for the window and the HTML report."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.chart import Chart, Series
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed
from fitbench.engine.metrics.curves import Line
from fitbench.engine.reports.curves import Curves
from fitbench.engine.reports.intervals import span

_HISTOGRAM_HEIGHT = 0.15  # of the plot's
_DEEPEST_HARM = 0.2  # a decision curve is followed this far below 0, in class frequencies


@dataclass(frozen=True)
class RunCurves:
    """One run's curves, with the name and the number of the colour that they are drawn in."""

    name: str
    colour: int
    curves: Curves

    def series(self, line: Line, figures: str = "") -> Series:
        """One of its lines. The figures follow its name in the legend."""
        name = f"{self.name}: {figures}" if figures else self.name
        return Series(name, *line, self.colour)


def _straight(name: str, x: Sequence[float], y: Sequence[float], tone: str = "faint") -> Series:
    return Series(name, np.array(x, float), np.array(y, float), tone, "dashed")


def _together(lines: Sequence[Series], *guides: Series) -> tuple[Series, ...]:
    """The lines that have points, and then the guides; or nothing, if none has any."""
    drawn = [line for line in lines if len(line.x)]
    return (*drawn, *guides) if drawn else ()


def roc_chart(runs: Sequence[RunCurves], label: str) -> Chart:
    """Sensitivity against the false positive rate, with the areas in the legend."""
    lines = []
    for run in runs:
        area = f"area {fixed(run.curves.roc_area)}"
        if not math.isnan(run.curves.roc_interval.low):
            area += f" (95% CI {span(run.curves.roc_interval)})"
        lines.append(run.series(run.curves.roc, area))
    return Chart(
        f"ROC curve for {label}",
        "False positive rate (1 − specificity)",
        "Sensitivity",
        _together(lines, _straight("Chance", (0, 1), (0, 1))),
        caption="The nearer to the top left corner, the better the rows are ranked.",
    )


def precision_recall_chart(runs: Sequence[RunCurves], label: str) -> Chart:
    """Precision against recall, with the areas in the legend."""
    lines = [
        run.series(run.curves.precision_recall, f"area {fixed(run.curves.prc_area)}")
        for run in runs
    ]
    frequency = runs[-1].curves.frequency
    return Chart(
        f"Precision-recall curve for {label}",
        "Recall (sensitivity)",
        "Precision (positive predictive value)",
        _together(lines, _straight("Chance", (0, 1), (frequency, frequency))),
        caption="How many of the rows called this class are it, as more of the class is found.",
    )


def calibration_chart(runs: Sequence[RunCurves], label: str) -> Chart:
    """Smooth curves of frequency against probability, over the last run's histogram."""
    lines = []
    for run in runs:
        slope, intercept = run.curves.calibration_slope, run.curves.calibration_intercept
        figures = f"slope {fixed(slope.value, 2)}, intercept {fixed(intercept.value, 2)}"
        lines.append(run.series(run.curves.calibration, figures))
    top = max(np.max(run.curves.calibration) for run in runs) or 1
    edges, weights = runs[-1].curves.histogram
    heights = weights / weights.max() * _HISTOGRAM_HEIGHT * top
    owner = f" of {runs[-1].name}" if len(runs) > 1 else ""
    histogram = Series(f"Histogram{owner}", edges, heights, "faint", "bars")
    return Chart(
        f"Calibration for {label}",
        "Predicted probability",
        "Observed frequency",
        (histogram, _straight("Ideal", (0, top), (0, top), "text"), *lines),
        caption="On the diagonal, probabilities come true: the slope is 1 and the intercept 0. "
        "The curve is rough where the histogram shows few rows.",
    )


def decision_chart(runs: Sequence[RunCurves], label: str) -> Chart:
    """Net benefit against the threshold, beside acting on every row and on none."""
    frequency, thresholds = runs[-1].curves.frequency, runs[-1].curves.net_benefit[0]

    def in_sight(line: Line) -> Line:
        shown = np.logical_and.accumulate(line[1] >= -_DEEPEST_HARM * frequency)
        return line[0][shown], line[1][shown]

    for_all = frequency - (1 - frequency) * thresholds / (1 - thresholds)
    return Chart(
        f"Decision curve for {label}",
        "Threshold probability",
        "Net benefit",
        _together(
            [run.series(in_sight(run.curves.net_benefit)) for run in runs],
            Series("Act on all", *in_sight((thresholds, for_all)), "faint"),
            _straight("Act on none", (0, thresholds.max(initial=0)), (0, 0), "text"),
        ),
        caption="A model is of use at the thresholds where it lies above acting on all and on "
        "none. A threshold of 0.1 accepts nine false alarms for each case found.",
    )


def lift_chart(runs: Sequence[RunCurves], label: str) -> Chart:
    """How many times as common the class is among the likeliest rows as among all."""
    lines = []
    for run in runs:
        taken, found = (each[2:] for each in run.curves.gain)  # from 1% of the rows
        lines.append(run.series((100 * taken, found / taken)))
    return Chart(
        f"Lift for {label}",
        "Rows taken, the likeliest first (%)",
        "Lift",
        _together(lines, _straight("Chance", (0, 100), (1, 1))),
        caption="How many times as common the class is among the rows taken as among all rows.",
    )


def gain_chart(runs: Sequence[RunCurves], label: str) -> Chart:
    """How much of the class is found among the likeliest rows."""
    lines = [run.series((100 * run.curves.gain[0], 100 * run.curves.gain[1])) for run in runs]
    return Chart(
        f"Cumulative gain for {label}",
        "Rows taken, the likeliest first (%)",
        "Class found (%)",
        _together(lines, _straight("Chance", (0, 100), (0, 100))),
        caption="How much of the class is found by looking at only the likeliest rows.",
    )


CHARTS: dict[str, Callable[[Sequence[RunCurves], str], Chart]] = {
    "ROC": roc_chart,
    "Precision-recall": precision_recall_chart,
    "Calibration": calibration_chart,
    "Decision curve": decision_chart,
    "Lift": lift_chart,
    "Gain": gain_chart,
}
"""Each takes one run or more, and the class's name. With nothing to draw, it has no series."""


def areas_grid(runs: Sequence[RunCurves]) -> Grid:
    """Each run's areas under the curves."""
    rows = []
    for run in runs:
        areas = [fixed(run.curves.roc_area), fixed(run.curves.prc_area)]
        rows.append([run.name, *(["withheld"] * 2 if run.curves.withheld else areas)])
    return Grid("Areas under the curves", ["Run", "ROC area", "PRC area"], rows)
