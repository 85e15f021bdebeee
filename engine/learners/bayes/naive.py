"""Naive Bayes. Unlike scikit-learn's, it mixes numbers with labels and skips missing values."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, label_codes, softmax
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoded import EncodedLearner, Fitted, Training
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.listing import listing

# Each class is lent this much of a row from the whole table, so that one with a single value, or
# none, still has a mean and a spread.
LENT_WEIGHT = 0.01


@stored("gaussian-bayes")
@dataclass(frozen=True)
class BayesModel(Fitted):
    encoder: Encoder
    labels: tuple[str, ...]
    priors: Floats
    means: Floats  # numeric attributes × classes, as z-scores
    variances: Floats
    log_chances: tuple[tuple[int, Floats], ...]  # by input: (labels + missing) × classes

    def shares(self, sample: Sample) -> Floats:
        known, values = _known_z_scores(self.encoder, sample)
        slopes = self.means / self.variances
        scores = np.log(self.priors) + values @ slopes
        scores -= values**2 @ (0.5 / self.variances)
        scores -= known @ (0.5 * (self.means * slopes + np.log(self.variances)))
        for position, table in self.log_chances:
            scores += table.take(
                label_codes(sample.values[:, position]).clip(max=len(table) - 1), 0
            )
        return softmax(scores)

    def text(self) -> str:
        attributes, scale = self.encoder.attributes, self.encoder.scale
        lines = [(-1, "(prior)", self.priors)]
        for at, position in enumerate(scale.inputs):
            name, unit = attributes[position].name, scale.deviations[at]
            lines.append((position, f"{name}: mean", self.means[at] * unit + scale.means[at]))
            lines.append((position, f"{name}: sd", np.sqrt(self.variances[at]) * unit))
        for position, table in self.log_chances:
            name, labels = attributes[position].name, attributes[position].labels
            for label in np.flatnonzero(table.any(axis=1)):
                lines.append((position, f"{name} = {labels[label]}", np.exp(table[label])))
        _, names, figures = zip(*sorted(lines, key=lambda line: line[0]), strict=True)
        return "In each class, a number's normal curve and each label's chance.\n\n" + listing(
            names, self.labels, np.array(figures)
        )


class NaiveBayes(EncodedLearner):
    title = "Naive Bayes"
    weka_name = "NaiveBayes"
    kind: Literal["naive-bayes"] = "naive-bayes"
    smoothing: float = setting(
        1.0,
        "Smoothing",
        "Added to every count of a label in a class, so that none is taken to be impossible.",
        advanced=True,
        ge=1e-9,
        le=1e6,
    )

    def _fit(self, training: Training) -> Fitted:
        counts = np.bincount(training.classes, training.weights) + self.smoothing
        return BayesModel(
            training.encoder,
            training.labels,
            counts / counts.sum(),
            *_normal_curves(training),
            tuple(
                (at.input, self._log_chances(training, at.input)) for at in training.encoder.levels
            ),
        )

    def _log_chances(self, training: Training, position: int) -> Floats:
        """Zero, which favours no class, for a missing value or a label that was never met."""
        shape = len(training.sample.attributes[position].labels) + 1, len(training.labels)
        codes = label_codes(training.sample.values[:, position]) % shape[0]
        cells = codes * shape[1] + training.classes
        counts = np.bincount(cells, training.weights, shape[0] * shape[1]).reshape(shape)
        met = np.flatnonzero(counts[:-1].any(axis=1))
        smoothed = counts[met] + self.smoothing
        table = np.zeros(shape)
        table[met] = np.log(smoothed / smoothed.sum(axis=0))
        return table


def _normal_curves(training: Training) -> tuple[Floats, Floats]:
    known, values = _known_z_scores(training.encoder, training.sample)
    means, variances = np.empty((2, values.shape[1], len(training.labels)))
    for label in range(len(training.labels)):
        rows = training.classes == label
        weights, members = training.weights[rows], values[rows]
        total = weights @ known[rows] + LENT_WEIGHT
        means[:, label] = weights @ members / total
        spread = weights @ ((members - means[:, label]) * known[rows]) ** 2
        variances[:, label] = (spread + LENT_WEIGHT) / total
    return means, variances


def _known_z_scores(encoder: Encoder, sample: Sample) -> tuple[Floats, Floats]:
    """One where a value is known and zero elsewhere; and the z-scores, zero where missing."""
    scores = encoder.scale.z_scores(sample)
    missing = np.isnan(scores)
    scores[missing] = 0
    return 1.0 - missing, scores
