"""Nearest neighbours by Weka's distance, in which each attribute's range counts as 1."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask, normalised, row_blocks
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.listing import listing
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.metrics.predictions import Prediction

NEAREST = 1e-3  # added to a distance, so that an identical row's vote is large but finite
ROUNDING = 1e-10  # more than a matrix product can be wrong by


def votes_in_words(k: int, rows: int, by_distance: bool) -> str:
    """The first line of a k-NN model's description."""
    vote = "each by the inverse of its distance" if by_distance else "all equally"
    return f"The nearest {k:,} of {rows:,} stored rows vote, {vote}."


@dataclass(frozen=True)
class _Ranges:
    """For each tested row, the numbers' ranges once that row has widened them for itself."""

    lows: Floats
    widths: Floats  # 1 where there is only one value, which is then scaled to 0
    own: Floats  # the tested rows' scaled values


@stored("range-neighbours")
@dataclass(frozen=True, eq=False)
class RangeNeighboursModel(Model):
    """Weka's IBk. A matrix product finds the few rows that may vote; exact sums then decide."""

    labels: tuple[str, ...]
    is_nominal: Mask
    rows: Floats
    classes: Ints
    weights: Floats
    k: int
    by_distance: bool

    @classmethod
    def of(cls, rows: Sample, k: int, by_distance: bool) -> "RangeNeighboursModel":
        """Keep these labelled rows."""
        is_nominal = np.array([attribute.is_nominal for attribute in rows.attributes])
        k = min(k, len(rows))
        return cls(rows.labels, is_nominal, rows.values, rows.classes, rows.weights, k, by_distance)

    def predict(self, sample: Sample) -> Prediction:
        votes = np.full((len(sample), len(self.labels)), 1 / len(self.rows))
        for block in row_blocks(len(sample), 4 * max(self.rows.shape)):
            votes[block] += self._votes(sample.values[block])
        return Prediction.likeliest(normalised(votes))

    def describe(self) -> Description:
        counts = np.bincount(self.classes, minlength=len(self.labels))
        return Description.in_words(
            f"{votes_in_words(self.k, len(self.rows), self.by_distance)}\n"
            "Distance is Euclidean, over numbers scaled from 0 to 1; unequal labels differ by 1."
            f"\n\n{listing(self.labels, ['stored rows'], counts[:, None])}"
        )

    def _votes(self, values: Floats) -> Floats:
        ranges = self._ranges(self._numbers_of(values))
        tested, found = self._candidates(values, ranges)
        squares = np.empty(len(found))
        for run in row_blocks(len(found), 8 * values.shape[1]):
            squares[run] = self._exact_squares(values, ranges, tested[run], found[run])
        firsts = np.searchsorted(tested, np.arange(len(values)))
        kth = squares[np.lexsort([squares, tested])][firsts + self.k - 1]
        strengths = self.weights[found] * (squares <= kth[tested])
        if self.by_distance:
            strengths /= np.sqrt(squares / values.shape[1]) + NEAREST
        votes = np.zeros((len(values), len(self.labels)))
        np.add.at(votes, (tested, self.classes[found]), strengths)
        return votes

    def _numbers_of(self, values: Floats) -> Floats:
        """Halved, which changes no ratio, so that a range as wide as ±1e308 does not overflow."""
        return np.ascontiguousarray(values[:, ~self.is_nominal]) / 2

    @cached_property
    def _numbers(self) -> Floats:
        return self._numbers_of(self.rows)

    @cached_property
    def _extremes(self) -> tuple[Floats, Floats]:
        lows, highs = np.fmin.reduce(self._numbers), np.fmax.reduce(self._numbers)
        return np.nan_to_num(lows), np.nan_to_num(highs)

    def _ranges(self, numbers: Floats) -> _Ranges:
        lows, highs = self._extremes
        lows = np.fmin(lows, numbers)
        widths = np.fmax(highs, numbers) - lows
        widths[widths == 0] = 1
        return _Ranges(lows, widths, (numbers - lows) / widths)

    @cached_property
    def _has_gaps(self) -> Mask:
        return np.isnan(self._numbers).sum(axis=0) > 0

    @cached_property
    def _terms(self) -> tuple[Floats, Floats]:
        """The stored rows' part in a squared distance: from a known number, and a missing one."""
        scaled = self._ranges(self._numbers).own
        known = np.nan_to_num(scaled)
        gaps = np.isnan(scaled[:, self._has_gaps])
        return np.hstack([known, known**2, gaps]).T, _from_missing(scaled).T ** 2

    @cached_property
    def _labels(self) -> Floats:
        return np.ascontiguousarray(self.rows[:, self.is_nominal].T, np.float32)

    def _candidates(self, values: Floats, ranges: _Ranges) -> tuple[Ints, Ints]:
        """The pairs of a tested and a stored row that may be among the k nearest."""
        rough = self._rough_squares(ranges)
        if self.is_nominal.any():
            rough -= self._equal_labels(values)
        if self.k == 1:
            kth = rough.min(axis=1)
        else:
            kth = np.partition(rough, self.k - 1, axis=1)[:, self.k - 1]
        pairs = np.flatnonzero(rough <= kth[:, None] + ROUNDING)
        return np.divmod(pairs, len(self.rows))

    def _rough_squares(self, ranges: _Ranges) -> Floats:
        """The numbers' part in each squared distance, less a constant for each tested row.

        In a tested row's ranges, a stored row's scaled value v differs by offset − shrink × v.
        """
        lows, highs = self._extremes
        from_known, from_missing = self._terms
        is_known = ~np.isnan(ranges.own)
        shrink = is_known * (highs - lows) / ranges.widths
        offset = np.nan_to_num(ranges.own - (lows - ranges.lows) / ranges.widths)
        to_gap = is_known * _from_missing(ranges.own) ** 2 - offset**2
        factors = np.hstack([-2 * offset * shrink, shrink**2, to_gap[:, self._has_gaps]])
        squares = factors @ from_known
        if not is_known.all():
            squares += ~is_known @ from_missing
        return squares

    def _equal_labels(self, values: Floats) -> Ints:
        tested = values[:, self.is_nominal].T.astype(np.float32)
        counts = np.zeros((len(values), len(self.rows)), np.min_scalar_type(len(tested)))
        for own, others in zip(tested, self._labels, strict=True):
            counts += (own[:, None] == others).view(np.uint8)
        return counts

    def _exact_squares(self, values: Floats, ranges: _Ranges, tested: Ints, found: Ints) -> Floats:
        """Added in the attributes' order, as Weka adds them, so that the same rows tie."""
        own = ranges.own[tested]
        other = (self._numbers[found] - ranges.lows[tested]) / ranges.widths[tested]
        gaps = own - other
        is_missing = np.isnan(gaps)
        gaps[is_missing] = _from_missing(np.fmax(own[is_missing], other[is_missing]))
        squares = (values[tested] != self.rows[found]).astype(float)
        squares[:, ~self.is_nominal] = gaps**2
        return np.cumsum(squares, axis=1)[:, -1]


def _from_missing(scaled: Floats) -> Floats:
    """How far each value is from a missing one: as far as it could be."""
    return np.nan_to_num(np.maximum(scaled, 1 - scaled), nan=1)
