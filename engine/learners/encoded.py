"""The awkward cases, handled once for every learner that works on encoded rows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, row_blocks
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.metrics.predictions import Prediction

# A weight counts as that many rows, but weights on a far other scale, such as a survey's, would
# swamp or switch off a learner's penalty, so their mean is brought into this range.
MEAN_WEIGHT = 1, 100


@dataclass(frozen=True)
class Training:
    """Rows that all have a class and a weight, with two classes or more and a usable attribute."""

    sample: Sample
    encoder: Encoder
    labels: tuple[str, ...]  # the classes that occur
    classes: Ints  # positions in `labels`
    weights: Floats
    context: Context

    def __len__(self) -> int:
        return len(self.classes)


class Fitted(ABC):
    """The core of a model, which knows only the classes that it was trained on."""

    @abstractmethod
    def shares(self, sample: Sample) -> Floats:
        """Probabilities, rows × `Training.labels`. The largest decides."""

    @abstractmethod
    def text(self) -> str:
        """The model in words and figures."""


@stored("encoded-model")
@dataclass(frozen=True, eq=False)
class EncodedModel(Model):
    """Predicts in blocks of rows, and gives the classes that training lacked a probability of 0."""

    fitted: Fitted
    trained_on: Ints  # declared classes
    class_count: int
    width: int

    def predict(self, sample: Sample) -> Prediction:
        shares = np.zeros((len(sample), self.class_count))
        for block in row_blocks(len(sample), self.width + self.class_count):
            rows = Sample(sample.table, sample.rows[block])
            shares[block, self.trained_on] = self.fitted.shares(rows)
        return Prediction.likeliest(shares)

    def describe(self) -> Description:
        return Description.in_words(self.fitted.text())


class EncodedLearner(Learner):
    """A learner of encoded rows. With one class, or no varying input, it answers the majority."""

    @abstractmethod
    def _fit(self, training: Training) -> Fitted: ...

    def fit(self, sample: Sample, context: Context) -> Model:
        rows = sample.labelled()
        present, classes = np.unique(rows.classes, return_inverse=True)
        if len(present) < 2:
            return MajorityModel.of(rows)
        encoder = Encoder.of(rows)
        if not encoder.width:
            return MajorityModel.of(rows)
        self.warm_up()
        labels = tuple(rows.labels[index] for index in present)
        mean = rows.weights.mean()
        weights = rows.weights / mean * np.clip(mean, *MEAN_WEIGHT)
        fitted = self._fit(Training(rows, encoder, labels, classes, weights, context))
        return EncodedModel(fitted, present, len(rows.labels), encoder.width)
