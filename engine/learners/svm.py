"""The support vector machine, with one margin for each pair of classes."""

from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, row_blocks, softmax
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import Matrix
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Caution, Tags
from fitbench.engine.learners.encoded import EncodedLearner, Fitted, Training
from fitbench.engine.learners.encoding import MOST_LABELS, Encoder
from fitbench.engine.learners.listing import listing, weight_listing
from fitbench.engine.learners.logistic import Logistic
from fitbench.engine.learners.margins import (
    STORED_KERNEL_ROWS,
    Hyperplanes,
    Kernel,
    Shape,
    SupportVectors,
)
from fitbench.engine.learners.planes.fitting import is_small_pair

EXACT_LINEAR_ROWS = 2_000  # beyond this, the squared hinge loss, which is far quicker to minimise
KERNEL_OVERHEAD = 30  # what one kernel value costs besides its columns, in columns
VERY_SLOW = 3e10  # rows² × columns at which one fit takes in the order of ten seconds
SLOW_DUELS = 5e10  # likewise, rows × pairs of classes × columns, for applying the model once
SLOW_PAIRS = 10_000  # likewise, for one linear fit that calls liblinear on each pair
CACHE_FACTOR = 16  # shortens runs of rows, until a class's margins stay in the processor's cache


@stored("svm")
@dataclass(frozen=True)
class SvmModel(Fitted):
    """Each pair of classes has a margin, and the class that wins all its duels is answered."""

    encoder: Encoder
    labels: tuple[str, ...]
    machine: Hyperplanes | SupportVectors

    def shares(self, sample: Sample) -> Floats:
        """A softmax, so that the logs of the shares give the margins back.

        Its sharpness gives a row on the margin about 0.88, however many classes there are.
        """
        rows = self.encoder.complete(sample)
        runs = row_blocks(len(sample), self.machine.size + CACHE_FACTOR * len(self.labels))
        margins = np.vstack([self._narrowest(rows[run]) for run in runs])
        return softmax(margins * (1 + np.log(len(self.labels) - 1) / 2))

    def _narrowest(self, rows: Matrix) -> Floats:
        """Each class's margin against its strongest rival: positive only if it beats them all."""
        shape = len(self.labels), rows.shape[0]
        as_first, as_second = np.full(shape, np.inf), np.full(shape, -np.inf)
        for first, margins in enumerate(self.machine.margins(rows, len(self.labels))):
            as_first[first] = margins.min(axis=0)
            np.maximum(as_second[first + 1 :], margins, out=as_second[first + 1 :])
        return np.minimum(as_first, -as_second).T

    def text(self) -> str:
        machine = self.machine
        if isinstance(machine, Hyperplanes):
            pairs = [f"{first} / {second}" for first, second in combinations(self.labels, 2)]
            return (
                "The weights add up to a margin between two classes, positive for the first.\n"
                + weight_listing(self.encoder, pairs, machine.weights, machine.intercepts)
            )
        gamma, degree = f"{machine.kernel.gamma:.4g}", machine.kernel.degree
        is_rbf = machine.kernel.shape == "rbf"
        formula = f"exp(−{gamma} |x − y|²)" if is_rbf else f"({gamma} x·y + 1)^{degree}"
        return (
            f"Kernel: {formula}, over standardised numbers and a column for each label.\n"
            f"The boundaries rest on {machine.counts.sum():,} support vectors.\n\n"
        ) + listing(self.labels, ["support vectors"], machine.counts[:, None])


class Svm(EncodedLearner):
    """One-against-one support vector machines, which fit a margin to each pair of classes."""

    title = "Support vector machine"
    weka_name = "SMO"
    own_tags = Tags(sparse=True)
    libraries = ("sklearn.svm",)
    kind: Literal["svm"] = "svm"
    kernel: Shape = setting(
        "rbf",
        "Kernel",
        "RBF follows curved boundaries; linear draws flat ones, and is quick on large tables.",
        choices={"rbf": "RBF", "linear": "Linear", "polynomial": "Polynomial"},
    )
    c: float = setting(
        1.0,
        "Complexity (C)",
        "Larger values fit the training rows more closely; smaller ones widen the margin.",
        ge=1e-9,
        le=1e9,
    )
    gamma: float | None = setting(
        None,
        "Gamma",
        "Larger values bend the boundary more. Automatic is 1 / the total variance of the inputs.",
        when={"kernel": ("rbf", "polynomial")},
        unset="automatic",
        ge=1e-9,
        le=1e6,
    )
    degree: int = setting(
        2,
        "Degree",
        "How many attributes may be multiplied together.",
        when={"kernel": ("polynomial",)},
        ge=1,
        le=10,
    )

    @property
    def name(self) -> str:
        return "SVM" if self.kernel == "rbf" else f"{self.kernel.capitalize()} SVM"

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {
            "c": (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000),
            "gamma": (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10),
        }

    def caution(self, sample: Sample) -> Caution | None:
        counts = [len(attribute.labels) for attribute in sample.attributes]
        width = sum(count if 0 < count <= MOST_LABELS else 1 for count in counts)  # more are sparse
        is_sparse = sample.table.is_sparse or max(counts, default=0) > MOST_LABELS
        return self._many_classes(sample, width, is_sparse) or self._many_rows(len(sample), width)

    def _many_classes(self, sample: Sample, width: int, is_sparse: bool) -> Caution | None:
        rows, classes = len(sample), np.count_nonzero(sample.class_weights)
        pairs = classes * (classes - 1) // 2
        is_slow = rows * pairs * (width + KERNEL_OVERHEAD) > SLOW_DUELS
        if self.kernel == "linear" and rows > EXACT_LINEAR_ROWS and pairs > SLOW_PAIRS:
            is_slow |= is_sparse or not is_small_pair(2 * rows // classes, width)
        if not is_slow:
            return None
        return Caution(
            f"With {classes:,} classes an SVM will be very slow, and its model large: it fits a "
            f"margin to each of their {pairs:,} pairs. Logistic regression fits one score a class.",
            Logistic(),
        )

    def _many_rows(self, rows: int, width: int) -> Caution | None:
        if self.kernel == "linear" or rows <= STORED_KERNEL_ROWS:
            return None
        if rows**2 * (width + KERNEL_OVERHEAD) < VERY_SLOW:
            return None
        return Caution(
            f"On {rows:,} rows this SVM will be very slow, from minutes to hours: its time grows "
            "with the square of the rows. A linear SVM is far quicker.",
            self.changed(kernel="linear"),
        )

    def _fit(self, training: Training) -> Fitted:
        return SvmModel(training.encoder, training.labels, self._machine(training))

    def _machine(self, training: Training) -> Hyperplanes | SupportVectors:
        rows = training.encoder.complete(training.sample)
        if self.kernel != "linear":
            shares = training.weights / training.weights.sum()
            variance = (shares @ rows**2 - (shares @ rows) ** 2).sum()
            kernel = Kernel(self.kernel, self.gamma or 1 / variance, self.degree)
            return SupportVectors.fit(rows, training, self.c, kernel)
        if len(training) > EXACT_LINEAR_ROWS:
            return Hyperplanes.fit(rows, training, self.c)
        return SupportVectors.fit(rows, training, self.c, Kernel("linear", 1, 1)).planes()
