"""A neural network with one hidden layer."""

import threading
from contextlib import nullcontext
from dataclasses import dataclass
from math import ceil, sqrt
from typing import Any, Literal

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.settings import setting
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoded import Fitted, Training, WrappedLearner
from fitbench.engine.learners.encoding import Encoder
from fitbench.engine.learners.listing import ranking

FEWEST_UNITS, MOST_UNITS = 16, 128
FULL_BATCH_ROWS = 5_000  # up to here L-BFGS does better in the same time than Adam
FULL_BATCH_PASSES = 60
BATCH, UPDATES, FEWEST_PASSES = 256, 2_500, 3
STEP_SIZE = 0.005
SMALL_CELLS = 50_000

# A small fit is mostly Python: threads that take turns finish sooner than threads that compete.
_TURN = threading.Lock()


@dataclass(frozen=True)
class NetworkModel(Fitted):
    encoder: Encoder
    network: Any

    def shares(self, sample: Sample) -> Floats:
        return self.network.predict_proba(self.encoder.complete(sample))

    def text(self) -> str:
        inward, outward = self.network.coefs_
        influence = np.abs(inward) @ np.abs(outward).sum(axis=1)
        method = "L-BFGS" if self.network.solver == "lbfgs" else "Adam"
        return (
            f"Inputs: {len(inward):,}. Hidden units (rectified linear): {len(outward):,}. "
            f"Outputs: {outward.shape[1]:,}.\n"
            f"Passes of {method}: {self.network.n_iter_:,}. Final loss: {self.network.loss_:.4f}.\n"
            "An input's influence is its share of the weight on all paths to the outputs.\n\n"
        ) + ranking(self.encoder.names, "influence", influence / (influence.sum() or 1))


class NeuralNetwork(WrappedLearner):
    title = "Neural network"
    libraries = ("sklearn.neural_network",)
    kind: Literal["ann"] = "ann"
    hidden_units: int | None = setting(
        None,
        "Hidden units",
        "More units can follow finer boundaries. Automatic is 16 to 128, by rows and classes.",
        unset="automatic",
        ge=1,
        le=2_000,
    )
    penalty: float = setting(
        3.0,
        "Weight penalty",
        "Larger values keep the weights small and the boundaries smooth.",
        ge=0,
        le=1e6,
    )
    passes: int | None = setting(
        None,
        "Training passes",
        "The most times that training goes through the rows.",
        unset="automatic",
        advanced=True,
        ge=1,
        le=100_000,
    )

    @property
    def name(self) -> str:
        return "Network"

    @property
    def complexity(self) -> dict[str, tuple[float, ...]]:
        return {"hidden_units": (1, 2, 4, 8, 16, 32, 64), "penalty": (100, 30, 10, 3, 1, 0.1, 0.01)}

    def _fit(self, training: Training) -> Fitted:
        from sklearn.neural_network import MLPClassifier

        rows = len(training)
        affordable = round(sqrt(rows * len(training.labels)) / 4)
        units = self.hidden_units or min(max(affordable, FEWEST_UNITS), MOST_UNITS)
        network = MLPClassifier([units], random_state=training.seed)
        if rows <= FULL_BATCH_ROWS:
            passes = self.passes or FULL_BATCH_PASSES
            network.set_params(solver="lbfgs", alpha=self.penalty, max_iter=passes)
        else:
            network.set_params(
                alpha=self.penalty * BATCH / rows,  # it is charged for every batch
                max_iter=self.passes or max(FEWEST_PASSES, ceil(UPDATES * BATCH / rows)),
                batch_size=BATCH,
                learning_rate_init=STEP_SIZE,
            )
        encoded = training.encoder.complete(training.sample)
        with _TURN if rows * encoded.shape[1] < SMALL_CELLS else nullcontext():
            network.fit(encoded, training.classes, training.weights)
        return NetworkModel(training.encoder, network)
