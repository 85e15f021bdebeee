"""Temperature scaling, and Caruana's greedy selection of a blend, on out-of-fold probabilities."""

from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, softmax
from fitbench.engine.core.stored import stored
from fitbench.engine.metrics.scores import LEAST_PROBABILITY, log_loss

SHARPNESS = 0.02, 20  # its limits; it is positive, so the likeliest class stays so


@stored("temperature")
@dataclass(frozen=True)
class Temperature:
    """Raises probabilities to one power, so that they are as sure as they deserve to be."""

    sharpness: float  # that power: 1 / the temperature
    floor: float  # spread over a row's probabilities first

    @classmethod
    def fit(
        cls, probabilities: Floats, classes: Ints, weights: Floats, floor: float = LEAST_PROBABILITY
    ) -> "Temperature":
        """With the least log loss.

        As in Platt scaling, the targets allow for one mistake more than was seen. Otherwise
        faultless folds would give unbounded confidence.
        """
        from scipy.optimize import minimize_scalar

        logs = cls(1, floor)._logs(probabilities)
        logs -= logs.max(axis=1, keepdims=True)
        doubt = 1 / (len(classes) + 2)
        targets = (1 - doubt) * logs[np.arange(len(logs)), classes] + doubt * logs.mean(axis=1)

        def loss(log_sharpness: float) -> float:
            sharpness = np.exp(log_sharpness)
            return weights @ (np.log(np.exp(sharpness * logs).sum(axis=1)) - sharpness * targets)

        best = minimize_scalar(loss, bounds=np.log(SHARPNESS), options={"xatol": 0.005})
        return cls(float(np.exp(best.x)), floor)

    def apply(self, probabilities: Floats) -> Floats:
        """The scaled probabilities."""
        return softmax(self.sharpness * self._logs(probabilities))

    def _logs(self, probabilities: Floats) -> Floats:
        return np.log(probabilities + self.floor / probabilities.shape[1])


def greedy_weights(of_truth: Floats, weights: Floats, picks: int) -> Floats:
    """Each member's part of the picks, each of which adds the one that lowers the loss most.

    `of_truth` is members × rows: the probability that each gave to the row's true class.
    """
    counts, total = np.zeros(len(of_truth)), np.zeros(len(weights))
    for made in range(1, picks + 1):
        best = np.argmin([log_loss((total + member) / made, weights) for member in of_truth])
        counts[best] += 1
        total += of_truth[best]
    return counts / picks
