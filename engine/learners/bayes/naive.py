"""Naive Bayes, with Weka's numbers: label counts, and a normal curve for each rounded number."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, row_blocks, softmax
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.learners.bayes.curves import LIBRARIES, NormalCurves
from fitbench.engine.learners.listing import MOST_ROWS, listing
from fitbench.engine.learners.majority import MajorityModel
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.metrics.predictions import Prediction


def smoothed(counts: Floats, smoothing: float) -> Floats:
    """Probabilities along the last axis, after `smoothing` has been added to every count."""
    counts = counts + smoothing
    return counts / counts.sum(axis=-1, keepdims=True)


@stored("label-chances")
@dataclass(frozen=True, eq=False)
class LabelChances:
    """How likely each label of one nominal input is in each class."""

    input: int  # position in `Sample.attributes`
    logs: Floats  # classes × labels, with a last column of zeros for a missing or new label

    @classmethod
    def of(cls, rows: Sample, position: int, smoothing: float) -> "LabelChances":
        """Count these labelled rows."""
        classes, labels = len(rows.labels), len(rows.attributes[position].labels)
        cells = rows.classes * (labels + 1) + _codes(rows, position, labels)
        counts = np.bincount(cells, rows.weights, classes * (labels + 1)).reshape(classes, -1)
        logs = np.zeros(counts.shape)
        logs[:, :-1] = np.log(smoothed(counts[:, :-1].astype(float), smoothing))
        return cls(position, logs)

    def log_factors(self, sample: Sample) -> Floats:
        """Classes × rows."""
        return self.logs.take(_codes(sample, self.input, self.logs.shape[1] - 1), axis=1)


def _codes(sample: Sample, position: int, labels: int) -> Ints:
    """Each row's label; or `labels`, if it is missing or new."""
    return np.fmin(sample.input(position), labels).astype(np.intp)


@stored("naive-bayes-model")
@dataclass(frozen=True, eq=False)
class NaiveBayesModel(Model):
    """A class scores its prior times one factor for each known value."""

    labels: tuple[str, ...]
    names: tuple[str, ...]  # of the inputs
    input_labels: tuple[tuple[str, ...], ...]
    priors: Floats
    curves: NormalCurves
    chances: tuple[LabelChances, ...]

    def predict(self, sample: Sample) -> Prediction:
        scores = np.empty((len(sample), len(self.labels)))
        for block in row_blocks(len(sample), len(self.names) + len(self.labels)):
            rows = Sample(sample.table, sample.rows[block])
            logs = self.curves.log_factors(rows)
            for chances in self.chances:
                logs += chances.log_factors(rows)
            scores[block] = logs.T
        return Prediction.likeliest(softmax(scores + np.log(self.priors)))

    def describe(self) -> Description:
        lines = [(-1, "(prior)", self.priors)]
        curves = self.curves
        for at, position in enumerate(curves.inputs):
            name, precision = self.names[position], curves.precisions[at]
            lines.append((position, f"{name}: mean", curves.means[at] * precision))
            lines.append((position, f"{name}: sd", curves.deviations[at] * precision))
            lines.append((position, f"{name}: precision", np.full(len(self.labels), precision)))
        for chances in self.chances:
            name, table = self.names[chances.input], np.exp(chances.logs.T)
            for label, figures in zip(self.input_labels[chances.input], table, strict=False):
                lines.append((chances.input, f"{name} = {label}", figures))
        lines.sort(key=lambda line: line[0])
        names = [name for _, name, _ in lines]
        shown = np.array([figures for _, _, figures in lines[:MOST_ROWS]])
        return Description.in_words(
            "In each class, each label's probability and each number's normal curve.\n"
            "A number is first rounded to its precision, the mean gap between its values.\n\n"
            + listing(names, self.labels, shown)
        )


class NaiveBayes(Learner):
    """Takes the inputs to be independent within each class, and skips missing values."""

    title = "Naive Bayes"
    weka_name = "NaiveBayes"
    libraries = LIBRARIES
    kind: Literal["naive-bayes"] = "naive-bayes"
    smoothing: float = setting(
        1.0,
        "Smoothing",
        "Added to every count of a label in a class, so that none is taken to be impossible.",
        advanced=True,
        ge=1e-9,
        le=1e6,
    )

    def fit(self, sample: Sample, context: Context) -> Model:
        rows = sample.labelled()
        if np.count_nonzero(rows.class_weights) < 2 or not rows.attributes:
            return MajorityModel.of(rows)
        rows = rows.take(np.argsort(rows.classes.astype(np.int16), stable=True))
        chances = tuple(
            LabelChances.of(rows, position, self.smoothing)
            for position, attribute in enumerate(rows.attributes)
            if attribute.is_nominal
        )
        return NaiveBayesModel(
            rows.labels,
            tuple(attribute.name for attribute in rows.attributes),
            tuple(attribute.labels for attribute in rows.attributes),
            smoothed(rows.class_weights, self.smoothing),
            NormalCurves.of(rows),
            chances,
        )
