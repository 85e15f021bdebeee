"""The machines behind the SVM: each gives a row's margin between every two classes.

Pairs of classes come in the order (0, 1), (0, 2), …, (1, 2), …; a positive margin is for the first.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import Matrix
from fitbench.engine.learners.encoded import Training
from fitbench.engine.learners.planes.fitting import fit_planes

Shape = Literal["rbf", "linear", "polynomial"]

STORED_KERNEL_ROWS = 5_000  # up to here the whole kernel, in one product, beats libsvm's own
CACHE_MEGABYTES = 400
LARGEST_KERNEL_VALUE = 1e36  # libsvm keeps them in single precision
STEPS_PER_ROW = 1_000  # ends a fit that a huge C would keep going for hours


@stored("svm-kernel")
@dataclass(frozen=True)
class Kernel:
    """The SVM's measure of how alike two encoded rows are."""

    shape: Shape
    gamma: float
    degree: int

    def check(self, rows: Matrix) -> None:
        """Refuse rows on which a polynomial kernel would overflow."""
        if self.shape == "polynomial":
            largest = (self.gamma * (rows**2).sum(axis=1).max() + 1) ** self.degree
            if largest > LARGEST_KERNEL_VALUE:
                raise InputError("The polynomial kernel overflows. Lower its degree or its gamma.")

    def between(self, rows: Matrix, others: Matrix) -> Floats:
        """The kernel's value for every pair of a row and another."""
        from sklearn.utils.extmath import row_norms, safe_sparse_dot

        values = safe_sparse_dot(rows * self.gamma, others.T, dense_output=True)
        if self.shape == "rbf":
            values -= 0.5 * self.gamma * row_norms(rows, squared=True)[:, None]
            values -= 0.5 * self.gamma * row_norms(others, squared=True)
            values *= 2
            np.exp(values.clip(max=0, out=values), out=values)
        elif self.shape == "polynomial":
            values += 1
            values **= self.degree
        return values


@stored("hyperplanes")
@dataclass(frozen=True)
class Hyperplanes:
    """A linear machine, as one weight for each column and pair of classes."""

    weights: Floats  # encoded columns × pairs
    intercepts: Floats

    @property
    def size(self) -> int:
        """How many numbers it holds at once for one row, besides one for each class."""
        return len(self.weights)

    def margins(self, rows: Matrix, classes: int) -> Iterator[Floats]:
        """For each class but the last, its margins against the later ones, as those × rows."""
        for pairs in _pairs_by_first(classes):
            yield self.weights[:, pairs].T @ rows.T + self.intercepts[pairs, None]

    @classmethod
    def fit(cls, rows: Matrix, training: Training, c: float) -> "Hyperplanes":
        """With the squared hinge loss, in time linear in the rows."""
        costs = c * training.weights
        return cls(*fit_planes(rows, training.classes, costs, training.context.check_cancelled))


def _pairs_by_first(classes: int) -> Iterator[slice]:
    """For each class but the last, the pairs in which it is the first."""
    start = 0
    for rivals in range(classes - 1, 0, -1):
        yield slice(start, start + rivals)
        start += rivals


@stored("support-vectors")
@dataclass(frozen=True)
class SupportVectors:
    """A machine as the training rows that its boundaries rest on."""

    kernel: Kernel
    vectors: Matrix  # sorted by class
    counts: Ints  # for each class
    coefficients: Floats  # vectors × the classes other than each one's own
    intercepts: Floats

    @property
    def size(self) -> int:
        """How many numbers it holds at once for one row, besides one for each class."""
        return len(self.coefficients)

    def margins(self, rows: Matrix, classes: int) -> Iterator[Floats]:
        """For each class but the last, its margins against the later ones, as those × rows."""
        pulls = self._pulls(self.kernel.between(self.vectors, rows))
        for pairs, pull in zip(_pairs_by_first(classes), pulls, strict=True):
            yield pull + self.intercepts[pairs, None]

    def planes(self) -> Hyperplanes:
        """The same machine as weights, for the linear kernel."""
        return Hyperplanes(np.vstack(list(self._pulls(self.vectors))).T, self.intercepts)

    def _pulls(self, per_vector: Matrix) -> Iterator[Floats]:
        """Like `margins`: each pair's weighted sum of its vectors' lines of `per_vector`."""
        from scipy.sparse import csr_array

        ends, count = self.counts.cumsum(), len(self.coefficients)
        for first, end in enumerate(ends[:-1]):
            own = slice(end - self.counts[first], end)
            cells = self.coefficients[end:, first], np.arange(end, count), ends[first:] - end
            rivals = csr_array(cells, (len(ends) - first - 1, count))
            yield self.coefficients[own, first:].T @ per_vector[own] + rivals @ per_vector

    @classmethod
    def fit(cls, rows: Matrix, training: Training, c: float, kernel: Kernel) -> "SupportVectors":
        """By libsvm, with the hinge loss."""
        from sklearn import config_context
        from sklearn.svm import SVC

        kernel.check(rows)
        stored = len(training) <= STORED_KERNEL_ROWS
        solver = SVC(
            C=c,
            kernel="precomputed" if stored else kernel.shape.removesuffix("nomial"),
            gamma=kernel.gamma,
            degree=kernel.degree,
            coef0=1,
            cache_size=CACHE_MEGABYTES,
            max_iter=min(STEPS_PER_ROW * len(training), 10**9),
            random_state=0,  # unused, but otherwise drawn from the process's
        )
        with config_context(assume_finite=True):
            given = kernel.between(rows, rows) if stored else rows
            solver.fit(given, training.classes, training.weights)
        coefficients = solver.dual_coef_
        if not isinstance(coefficients, np.ndarray):
            coefficients = coefficients.toarray()
        sign = -1 if len(training.labels) == 2 else 1  # scikit-learn turns two classes round
        vectors, counts = rows[solver.support_], solver.n_support_
        return cls(kernel, vectors, counts, sign * coefficients.T, sign * solver.intercept_)
