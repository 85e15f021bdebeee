"""The awkward cases, handled once for every learner that works on encoded rows."""

import threading
import warnings
from abc import ABC, abstractmethod
from dataclasses import dataclass
from importlib import import_module
from typing import ClassVar

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Description, Learner, Model, Prediction
from fitbench.engine.learners.encoding import Encoder, blocks
from fitbench.engine.learners.majority import MajorityModel, prior

# A weight counts as that many rows, but weights on a far other scale, such as a survey's, would
# swamp or switch off a learner's penalty, so their mean is brought into this range.
MEAN_WEIGHT = 1, 100

_LOADING = threading.Lock()  # threads that import one package by different doors can deadlock
_loaded = set[str]()


@dataclass(frozen=True)
class Training:
    """Rows that all have a class and a weight, with two classes or more and a usable attribute."""

    sample: Sample
    encoder: Encoder
    labels: tuple[str, ...]  # the classes that occur
    classes: Ints  # positions in `labels`
    weights: Floats
    seed: int

    def __len__(self) -> int:
        return len(self.classes)


class Fitted(ABC):
    """A model that knows only the classes that it was trained on."""

    @abstractmethod
    def shares(self, sample: Sample) -> Floats:
        """Rows × `Training.labels`; each row sums to 1, and the largest share decides."""

    @abstractmethod
    def text(self) -> str: ...


@dataclass(frozen=True)
class WrappedModel(Model):
    fitted: Fitted
    trained_on: Ints  # declared classes
    class_count: int
    width: int

    def predict(self, sample: Sample) -> Prediction:
        shares = np.zeros((len(sample), self.class_count))
        for block in blocks(len(sample), self.width + self.class_count):
            rows = Sample(sample.table, sample.rows[block])
            shares[block, self.trained_on] = self.fitted.shares(rows)
        return Prediction.by_share(shares)

    def describe(self) -> Description:
        return Description(self.fitted.text())


class WrappedLearner(Learner):
    libraries: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def _fit(self, training: Training) -> Fitted: ...

    def fit(self, sample: Sample, seed: int) -> Model:
        rows = sample.labelled()
        present, classes = np.unique(rows.classes, return_inverse=True)
        if len(present) < 2 or not (encoder := Encoder.of(rows)).width:
            return MajorityModel(rows.labels, prior(rows))
        self.warm_up()
        labels = tuple(rows.labels[index] for index in present)
        mean = rows.weights.mean()
        weights = rows.weights / mean * np.clip(mean, *MEAN_WEIGHT)
        fitted = self._fit(Training(rows, encoder, labels, classes, weights, seed))
        return WrappedModel(fitted, present, len(rows.labels), encoder.width)

    def warm_up(self) -> None:
        load_libraries(*self.libraries)


def load_libraries(*names: str) -> None:
    if not _loaded.issuperset(names):
        with _LOADING:
            for name in names:
                import_module(name)
            _loaded.update(names)
    # Solvers are stopped early on purpose. `catch_warnings` is not safe among threads.
    warnings.filterwarnings("ignore", module=r"sklearn\.", append=True)


def normalised(votes: Floats) -> Floats:
    return votes / votes.sum(axis=1, keepdims=True)


def softmax(scores: Floats) -> Floats:
    return normalised(np.exp(scores - scores.max(axis=1, keepdims=True)))
