"""Naive Bayes's normal curves. As in Weka, a number is first rounded to its precision."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.libraries import load_libraries
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample

LIBRARIES = ("scipy.special",)
LONE_PRECISION = 0.01  # of a number with fewer than two distinct values
LEAST_DEVIATION = 1 / 6  # in steps
LEAST_FACTOR = 1e-75
WIDEST_STEP = 1e30  # in huger units every density would be below the least factor
MOST_STEPS = 1e100  # keeps a wild value's square finite
WIDE, NEAR = 100, 5  # a deviation in steps, and a distance in deviations
CACHED_CELLS = 32_000  # are worked on at a time, so that they stay in the processor's cache


@stored("normal-curves")
@dataclass(frozen=True, eq=False)
class NormalCurves:
    """A curve for each numeric input and class, measured in steps of the input's precision."""

    inputs: Ints  # positions in `Sample.attributes`
    precisions: Floats
    means: Floats  # inputs × classes
    deviations: Floats

    @classmethod
    def of(cls, rows: Sample) -> "NormalCurves":
        """Learn from labelled rows that are sorted by class."""
        inputs = np.flatnonzero([not attribute.is_nominal for attribute in rows.attributes])
        precisions = np.empty(len(inputs))
        means = np.zeros((len(inputs), len(rows.labels)))
        deviations = np.zeros_like(means)
        sizes = np.bincount(rows.classes)
        present = np.flatnonzero(sizes)
        for run, numbers in _runs_of_columns(rows, inputs):
            precisions[run] = _precisions(numbers)
            steps = _in_steps(numbers, precisions[run])
            moments = _class_moments(steps, rows.weights, sizes[present])
            means[run, present], deviations[run, present] = moments
        return cls(inputs, precisions, means, np.maximum(deviations, LEAST_DEVIATION))

    def log_factors(self, sample: Sample) -> Floats:
        """Classes × rows: the log of the product of the known numbers' factors."""
        logs = np.zeros((self.means.shape[1], len(sample)))
        for run, numbers in _runs_of_columns(sample, self.inputs):
            steps = _in_steps(numbers, self.precisions[run])
            levels, places = _levels(steps)
            for label, total in enumerate(logs):
                densities = self._log_densities(levels, run, label)
                total += (densities if places is None else densities.take(places)).sum(axis=0)
        return logs

    def _log_densities(self, steps: Floats, run: slice, label: int) -> Floats:
        """The curve's mean height over each value's step; and 0 for a missing value.

        Near the mean of a curve that is many steps wide, a short series gives it far sooner.
        """
        precisions = np.minimum(self.precisions[run, None], WIDEST_STEP)
        deviations = self.deviations[run, label, None]
        offsets = steps - self.means[run, label, None]
        squares = (offsets / deviations) ** 2
        flattening = 1 / (24 * deviations**2)
        peaks = -np.log(deviations * np.sqrt(2 * np.pi)) - np.log(precisions) - flattening
        logs = squares * (flattening - 0.5)
        logs += peaks
        is_wide = (deviations >= WIDE) & (peaks > np.log(LEAST_FACTOR) + NEAR**2)
        cells = np.flatnonzero(~(squares < np.where(is_wide, NEAR**2, 0)))
        if not len(cells):
            return logs
        inputs = cells // steps.shape[1]
        exact = _exact_logs(offsets.take(cells), deviations.take(inputs), precisions.take(inputs))
        logs.put(cells, exact)
        return logs


def _exact_logs(offsets: Floats, deviations: Floats, precisions: Floats) -> Floats:
    load_libraries(*LIBRARIES)
    from scipy.special import ndtr

    # Weka subtracts just so, which gives 0 from some 8 deviations above the mean.
    areas = ndtr((offsets + 0.5) / deviations) - ndtr((offsets - 0.5) / deviations)
    logs = np.log(np.maximum(areas / precisions, LEAST_FACTOR))
    logs[np.isnan(logs)] = 0
    return logs


def _levels(steps: Floats) -> tuple[Floats, Ints | None]:
    """If the steps span few values: each input's span and a NaN, and each cell's place in those."""
    lowest = np.fmin.reduce(steps, axis=1, keepdims=True)
    rises = steps - lowest
    span = np.fmax.reduce(rises, axis=None, initial=0) + 1
    if span > steps.shape[1] / 2:
        return steps, None
    levels = lowest + np.append(np.arange(span), np.nan)
    starts = levels.shape[1] * np.arange(len(levels))[:, None]
    return levels, np.fmin(rises, span).astype(np.intp) + starts


def _runs_of_columns(sample: Sample, inputs: Ints) -> Iterator[tuple[slice, Floats]]:
    """A few of the inputs at a time, each with its values as inputs × rows."""
    count = max(1, CACHED_CELLS // len(sample))
    for start in range(0, len(inputs), count):
        run = slice(start, start + count)
        yield run, np.array([sample.input(position) for position in inputs[run]])


def _precisions(numbers: Floats) -> Floats:
    """The mean gap between neighbouring distinct values, added up one at a time as in Weka."""
    if numbers.shape[1] < 2:
        return np.full(len(numbers), LONE_PRECISION)
    with np.errstate(over="ignore", invalid="ignore"):
        gaps = np.diff(np.sort(numbers))
        gaps[np.isnan(gaps)] = 0
        counts = (gaps > 0).sum(axis=1, dtype=np.int32)
        precisions = np.cumsum(gaps, axis=1)[:, -1] / counts
    return np.where(counts, precisions.clip(1e-300, 1e300), LONE_PRECISION)


def _in_steps(numbers: Floats, precisions: Floats) -> Floats:
    with np.errstate(over="ignore"):
        steps = numbers / precisions[:, None]
    return np.rint(steps, out=steps).clip(-MOST_STEPS, MOST_STEPS, out=steps)


def _class_moments(steps: Floats, weights: Floats, sizes: Ints) -> tuple[Floats, Floats]:
    """Each class's means and deviations, or 0 if it has no value. `sizes` count their rows."""
    starts = np.cumsum(sizes) - sizes
    is_missing = np.isnan(steps)
    if is_missing.any():
        steps = np.where(is_missing, 0, steps)
        weights = np.where(is_missing, 0, weights)
    totals = np.add.reduceat(weights, starts, axis=-1)
    totals[totals == 0] = 1
    means = np.add.reduceat(steps * weights, starts, axis=1) / totals
    squares = means.repeat(sizes, axis=1)
    squares -= steps
    squares *= squares
    squares *= weights
    return means, np.sqrt(np.add.reduceat(squares, starts, axis=1) / totals)
