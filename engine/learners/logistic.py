"""Logistic regression, multinomial for more than two classes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats, softmax
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.base import Tags
from fitbench.engine.learners.encoded import EncodedLearner, Fitted, Training
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.listing import weight_listing

MOST_STEPS = 300


@stored("logistic")
@dataclass(frozen=True)
class LogisticModel(Fitted):
    """A weight for each encoded column and class."""

    encoder: Encoder
    labels: tuple[str, ...]
    weights: Floats  # encoded columns × classes; of two classes, for the second only
    intercepts: Floats
    positive: str  # the class for which two-class weights are printed

    def shares(self, sample: Sample) -> Floats:
        scores = self.encoder.complete(sample) @ self.weights + self.intercepts
        return softmax(np.pad(scores, [(0, 0), (len(self.labels) - len(self.intercepts), 0)]))

    def text(self) -> str:
        sign = 1
        if len(self.labels) == 2:
            sign = -1 if self.labels[0] == self.positive else 1
            negative, positive = self.labels[::sign]
            what = f"The weights add up to the log odds of {positive} to {negative}."
            headings: tuple[str, ...] = ("weight",)
        else:
            what = "The weights add up to a score for each class, whose odds go by exp(score)."
            headings = self.labels
        table = weight_listing(self.encoder, headings, sign * self.weights, sign * self.intercepts)
        return f"{what}\n{table}"


class Logistic(EncodedLearner):
    """Logistic regression with a ridge penalty, by L-BFGS."""

    title = "Logistic regression"
    weka_name = "Logistic"
    own_tags = Tags(sparse=True)
    libraries = ("sklearn.linear_model",)
    kind: Literal["logistic"] = "logistic"
    c: float = setting(
        1.0,
        "Complexity (C)",
        "Larger values fit the training rows more closely; smaller ones keep the weights small.",
        ge=1e-9,
        le=1e12,
    )

    @property
    def name(self) -> str:
        return "Logistic"

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"c": (0.0001, 0.001, 0.01, 0.03, 0.1, 0.3, 1, 10, 100, 10_000)}

    def _fit(self, training: Training) -> Fitted:
        from sklearn.linear_model import LogisticRegression

        solver = LogisticRegression(C=self.c, max_iter=MOST_STEPS)
        solver.fit(training.encoder.complete(training.sample), training.classes, training.weights)
        positive = training.sample.labels[training.context.positive]
        return LogisticModel(
            training.encoder, training.labels, solver.coef_.T, solver.intercept_, positive
        )
