"""Rows of any table as plain numbers, on a scale learned from the training rows alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, label_codes
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute

Matrix = Any  # a numpy array, or one of scipy's sparse ones

FEWEST_LABELS, MOST_LABELS = 8, 100  # the bounds on one attribute's dense columns
LABEL_CELLS = 30_000_000  # shared out among the nominal attributes, within those bounds
FARTHEST = 1e6  # standard deviations; keeps a wild new value from overflowing a model


@stored("scale")
@dataclass(frozen=True)
class Scale:
    """The numeric and date attributes that vary, with their means and standard deviations."""

    inputs: Ints  # positions in `Sample.attributes`
    means: Floats
    deviations: Floats

    @classmethod
    def of(cls, sample: Sample) -> "Scale":
        weights = sample.weights / sample.weights.max(initial=0)
        found = [
            (position, *moments)
            for position, attribute in enumerate(sample.attributes)
            if not attribute.is_nominal
            and (moments := _moments(sample.values[:, position], weights))
        ]
        inputs, means, deviations = np.reshape(found, (-1, 3)).T
        return cls(inputs.astype(np.intp), means, deviations)

    def z_scores(self, sample: Sample) -> Floats:
        """Rows × `inputs`. A missing value stays NaN."""
        scores = sample.values[:, self.inputs]
        with np.errstate(over="ignore"):
            scores /= 2  # so that a range as wide as ±1e308 does not overflow
            scores -= self.means / 2
            scores /= self.deviations / 2
        return scores.clip(-FARTHEST, FARTHEST, out=scores)


def _moments(column: Floats, weights: Floats) -> tuple[float, float] | None:
    known = np.isfinite(column)
    if not known.all():
        column, weights = column[known], weights[known]
    if not len(column) or (low := column.min()) == (high := column.max()):
        return None
    unit = max(-low, high)  # in which squares neither overflow nor vanish
    column, shares = column / unit, weights / weights.sum()
    mean = shares @ column
    deviation = np.sqrt(shares @ (column - mean) ** 2) * unit
    return (mean * unit, deviation) if deviation else None


@stored("levels")
@dataclass(frozen=True)
class Levels:
    """One nominal attribute's columns. A label that has none, or is new, is all zeros."""

    input: int  # position in `Sample.attributes`
    declared: int
    common: Ints  # the labels with a dense column
    rare: Ints  # the others that recur, which have a sparse one
    frequencies: Floats  # of `common`; they stand in for a missing value

    @classmethod
    def of(cls, sample: Sample, position: int, limit: int) -> "Levels | None":
        declared = len(sample.attributes[position].labels)
        codes = label_codes(sample.values[:, position]) + 1
        weights = np.bincount(codes, sample.weights, declared + 1)[1:]
        kept = np.flatnonzero(weights)
        if len(kept) < 2:
            return None
        if len(kept) > limit:  # a label met once only names its row
            kept = kept[np.bincount(codes)[kept + 1] > 1]
            kept = kept[np.argsort(-weights[kept], kind="stable")]
        common, rare = kept[:limit], kept[limit:]
        frequencies = weights[common] / weights.sum()
        return cls(position, declared, common, rare, frequencies) if len(kept) else None

    def cells(self, sample: Sample, labels: Ints) -> tuple[Ints, Ints]:
        """The rows that hold one of these labels, and which of them each holds."""
        places = np.full(self.declared + 1, -1)
        places[labels] = np.arange(len(labels))
        found = places[label_codes(sample.values[:, self.input]).clip(max=self.declared)]
        rows = np.flatnonzero(found >= 0)
        return rows, found[rows]


@stored("encoder")
@dataclass(frozen=True)
class Encoder:
    """Z-scores, then one column a label. Attributes that never vary in training are left out."""

    attributes: tuple[Attribute, ...]
    scale: Scale
    levels: tuple[Levels, ...]

    @classmethod
    def of(cls, sample: Sample) -> "Encoder":
        """Learn from rows that all have some weight, such as `Sample.labelled()`."""
        nominal = [at for at, attribute in enumerate(sample.attributes) if attribute.is_nominal]
        affordable = LABEL_CELLS // max(1, len(sample) * len(nominal))
        limit = min(max(affordable, FEWEST_LABELS), MOST_LABELS)
        levels = (Levels.of(sample, position, limit) for position in nominal)
        return cls(sample.attributes, Scale.of(sample), tuple(filter(None, levels)))

    @cached_property
    def sources(self) -> Ints:
        """For each column of `dense`, its attribute's position in `attributes`."""
        repeated = (np.full(len(levels.common), levels.input) for levels in self.levels)
        return np.concatenate([self.scale.inputs, *repeated])

    @property
    def width(self) -> int:
        return len(self.sources)

    @property
    def crowded(self) -> list[Levels]:
        """The nominal attributes with more labels than dense columns."""
        return [levels for levels in self.levels if len(levels.rare)]

    @property
    def names(self) -> list[str]:
        """Of the columns of `complete`, which begin with those of `dense`."""
        common = [(levels.input, label) for levels in self.levels for label in levels.common]
        rare = [(levels.input, label) for levels in self.levels for label in levels.rare]
        return [self.attributes[position].name for position in self.scale.inputs] + [
            f"{self.attributes[position].name} = {self.attributes[position].labels[label]}"
            for position, label in common + rare
        ]

    def dense(self, sample: Sample) -> Floats:
        """Rows × `width`, with each attribute's commonest labels only."""
        encoded = np.zeros((len(sample), self.width))
        scores = self.scale.z_scores(sample)
        start = scores.shape[1]
        np.copyto(encoded[:, :start], scores, where=~np.isnan(scores))
        for levels in self.levels:
            columns = encoded[:, start : start + len(levels.common)]
            columns[levels.cells(sample, levels.common)] = 1
            columns[np.isnan(sample.values[:, levels.input])] = levels.frequencies
            start += len(levels.common)
        return encoded

    def complete(self, sample: Sample) -> Matrix:
        """`dense`, or, if there are rare labels, a sparse matrix with their columns as well."""
        if not self.crowded:
            return self.dense(sample)
        from scipy import sparse

        parts = [sparse.csr_array(self.dense(sample))]
        for levels in self.crowded:
            rows, columns = np.array(levels.cells(sample, levels.rare), dtype=np.int32)
            shape = len(sample), len(levels.rare)
            parts.append(sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape))
        return sparse.hstack(parts, format="csr")
