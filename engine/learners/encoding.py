"""Rows of any table as plain numbers, on a scale learned from the training rows alone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask, label_codes
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import Matrix
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute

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
        """Learn from rows that all have some weight. Word features keep their own unit."""
        weights = sample.weights / sample.weights.max(initial=0)
        if sample.table.is_sparse:
            means, deviations = _sparse_moments(sample.matrix(), weights)
        else:
            means, deviations = np.zeros((2, len(sample.attributes)))
            for position, attribute in enumerate(sample.attributes):
                if not attribute.is_nominal:
                    moments = _moments(sample.values[:, position], weights)
                    means[position], deviations[position] = moments
        is_word = np.array([bool(each.word_of) for each in sample.attributes], bool)
        is_number = np.array([not each.is_nominal for each in sample.attributes], bool)
        is_pair = _is_label_pair(sample)
        inputs = np.flatnonzero((deviations > 0) & (is_number | is_pair))
        deviations[is_word] = 1
        deviations[is_pair] = 0.5**0.5  # as far apart as a column for each label would set them
        return cls(inputs, means[inputs], deviations[inputs])

    def sparse_scores(self, sample: Sample) -> Matrix:
        """Rows × `inputs`, scaled but not centred, so that zeros stay. Missing is the mean."""
        from scipy.sparse import csr_array

        scores = csr_array(sample.matrix()[:, self.inputs])
        known = np.where(np.isnan(scores.data), self.means[scores.indices], scores.data)
        with np.errstate(over="ignore"):
            scores.data = (known / self.deviations[scores.indices]).clip(-FARTHEST, FARTHEST)
        return scores

    def z_scores(self, sample: Sample) -> Floats:
        """Rows × `inputs`. A missing value stays NaN."""
        scores = sample.values[:, self.inputs]
        with np.errstate(over="ignore"):
            scores /= 2  # so that a range as wide as ±1e308 does not overflow
            scores -= self.means / 2
            scores /= self.deviations / 2
        return scores.clip(-FARTHEST, FARTHEST, out=scores)


def _moments(column: Floats, weights: Floats) -> tuple[float, float]:
    known = np.isfinite(column)
    if not known.all():
        column, weights = column[known], weights[known]
    low, high = column.min(initial=np.inf), column.max(initial=-np.inf)
    if low >= high:
        return 0.0, 0.0
    unit = max(-low, high)  # in which squares neither overflow nor vanish
    column, shares = column / unit, weights / weights.sum()
    mean = shares @ column
    deviation = np.sqrt(shares @ (column - mean) ** 2) * unit
    return mean * unit, deviation


def _sparse_moments(rows: Matrix, weights: Floats) -> tuple[Floats, Floats]:
    width, columns = rows.shape[1], rows.indices
    is_known = ~np.isnan(rows.data)
    cell_weights, values = np.repeat(weights, np.diff(rows.indptr)), np.nan_to_num(rows.data)
    totals = (weights.sum() - np.bincount(columns, cell_weights * ~is_known, width)).clip(
        min=1e-300
    )
    cell_weights = cell_weights * is_known
    means = np.bincount(columns, cell_weights * values, width) / totals
    zeros = (totals - np.bincount(columns, cell_weights, width)).clip(min=0)
    squares = np.bincount(columns, cell_weights * (values - means[columns]) ** 2, width)
    deviations = np.sqrt((squares + zeros * means**2) / totals)
    return means, np.where(deviations > 1e-7 * np.abs(means), deviations, 0)


def _is_label_pair(sample: Sample) -> Mask:
    """In a sparse table, an attribute with two labels is one column, which is 0 for the first."""
    is_sparse = sample.table.is_sparse
    return np.array([is_sparse and len(each.labels) == 2 for each in sample.attributes], bool)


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
        """With up to `limit` dense columns. None if the attribute does not vary."""
        declared = len(sample.attributes[position].labels)
        codes = label_codes(sample.input(position)) + 1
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
        found = places[label_codes(sample.input(self.input)).clip(max=self.declared)]
        rows = np.flatnonzero(found >= 0)
        return rows, found[rows]


@stored("encoder")
@dataclass(frozen=True)
class Encoder:
    """Z-scores, then one column a label. Attributes that never vary in training are left out."""

    attributes: tuple[Attribute, ...]
    scale: Scale
    levels: tuple[Levels, ...]
    is_sparse: bool = False  # then `complete` does not centre the numbers

    @classmethod
    def of(cls, sample: Sample) -> "Encoder":
        """Learn from rows that all have some weight, such as `Sample.labelled()`."""
        nominal = np.flatnonzero(sample.is_nominal & ~_is_label_pair(sample)).tolist()
        affordable = LABEL_CELLS // max(1, len(sample) * len(nominal))
        limit = min(max(affordable, FEWEST_LABELS), MOST_LABELS)
        levels = (Levels.of(sample, position, limit) for position in nominal)
        varying = tuple(filter(None, levels))
        return cls(sample.attributes, Scale.of(sample), varying, sample.table.is_sparse)

    @cached_property
    def sources(self) -> Ints:
        """For each column of `dense`, its attribute's position in `attributes`."""
        repeated = (np.full(len(levels.common), levels.input) for levels in self.levels)
        return np.concatenate([self.scale.inputs, *repeated])

    @property
    def width(self) -> int:
        """The number of columns of `dense`."""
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
        scaled = (self.attributes[position] for position in self.scale.inputs)
        return [
            f"{each.name} = {each.labels[1]}" if each.labels else each.name for each in scaled
        ] + [
            f"{self.attributes[position].name} = {self.attributes[position].labels[label]}"
            for position, label in common + rare
        ]

    def dense(self, sample: Sample) -> Floats:
        """Rows × `width`, with each attribute's commonest labels only."""
        encoded = np.zeros((len(sample), self.width))
        scores = self.scale.z_scores(sample)
        start = scores.shape[1]
        np.copyto(encoded[:, :start], scores, where=~np.isnan(scores))
        self._fill_labels(sample, encoded[:, start:])
        return encoded

    def complete(self, sample: Sample) -> Matrix:
        """`dense`; or a sparse matrix, if the table is sparse or rare labels have columns too."""
        if not self.crowded and not self.is_sparse:
            return self.dense(sample)
        from scipy import sparse

        if self.is_sparse:
            labels = np.zeros((len(sample), self.width - len(self.scale.inputs)))
            self._fill_labels(sample, labels)
            parts = [self.scale.sparse_scores(sample), sparse.csr_array(labels)]
        else:
            parts = [sparse.csr_array(self.dense(sample))]
        for levels in self.crowded:
            rows, columns = np.array(levels.cells(sample, levels.rare), dtype=np.int32)
            shape = len(sample), len(levels.rare)
            parts.append(sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape))
        matrix = sparse.hstack(parts, format="csr")
        matrix.sort_indices()
        # scikit-learn's SVMs and trees take 32-bit indexes only.
        indexes = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
        return sparse.csr_array((matrix.data, *indexes), matrix.shape)

    def _fill_labels(self, sample: Sample, zeros: Floats) -> None:
        start = 0
        for levels in self.levels:
            columns = zeros[:, start : start + len(levels.common)]
            columns[levels.cells(sample, levels.common)] = 1
            columns[np.isnan(sample.input(levels.input))] = levels.frequencies
            start += len(levels.common)
