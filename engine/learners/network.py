"""A neural network with one or more hidden layers."""

import re
import threading
from contextlib import nullcontext
from dataclasses import dataclass
from math import ceil, sqrt
from typing import Literal

import numpy as np
from pydantic import field_validator

from fitbench.engine.core.arrays import Floats, softmax
from fitbench.engine.core.settings import setting
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.learners.encoded import EncodedLearner, Fitted, Training
from fitbench.engine.learners.encoding import Encoder

FEWEST_UNITS, MOST_UNITS = 16, 128
LARGEST_LAYER, MOST_LATER_LAYERS = 2_000, 9
FULL_BATCH_ROWS = 5_000  # up to here L-BFGS does better in the same time than Adam
FULL_BATCH_PASSES = 60
BATCH, UPDATES, FEWEST_PASSES = 256, 2_500, 3
STEP_SIZE = 0.005
SMALL_CELLS = 50_000

# A small fit is mostly Python: threads that take turns finish sooner than threads that compete.
_TURN = threading.Lock()


@stored("network")
@dataclass(frozen=True, eq=False)
class NetworkModel(Fitted):
    """Layers of rectified linear units, then a softmax."""

    encoder: Encoder
    weights: tuple[Floats, ...]  # into each layer; two classes share one output
    biases: tuple[Floats, ...]
    method: str
    passes: int
    loss: float

    def shares(self, sample: Sample) -> Floats:
        signals = self.encoder.complete(sample) @ self.weights[0] + self.biases[0]
        for weights, biases in zip(self.weights[1:], self.biases[1:], strict=True):
            signals = np.maximum(signals, 0) @ weights + biases
        if signals.shape[1] == 1:
            signals = np.pad(signals, [(0, 0), (1, 0)])
        return softmax(signals)

    def text(self) -> str:
        units = ", then ".join(f"{len(biases):,}" for biases in self.biases[:-1])
        return (
            f"Inputs: {len(self.weights[0]):,}. Hidden units (rectified linear): {units}. "
            f"Outputs: {len(self.biases[-1]):,}.\n"
            f"Passes of {self.method}: {self.passes:,}. Final loss: {self.loss:.4f}."
        )


class NeuralNetwork(EncodedLearner):
    """A multilayer perceptron, trained by L-BFGS on small tables and by Adam on large ones."""

    title = "Neural network"
    weka_name = "MultilayerPerceptron"
    libraries = ("sklearn.neural_network",)
    kind: Literal["ann"] = "ann"
    hidden_units: int | None = setting(
        None,
        "Hidden units",
        "More units can follow finer boundaries. Automatic is 16 to 128, by rows and classes.",
        unset="automatic",
        ge=1,
        le=LARGEST_LAYER,
    )
    later_layers: str | None = setting(
        None,
        "Later layers",
        "The units in each hidden layer after the first, such as 5, or 20, 10. "
        "Weka's -H 10,5 is 10 hidden units and a later layer of 5.",
        unset="none",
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

    @field_validator("later_layers", mode="before")
    @classmethod
    def _tidy_layers(cls, given: object) -> str | None:
        """Takes a number, a list or text, and gives the sizes as “20, 10”."""
        text = " ".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
        sizes = re.findall(r"[^\s,;]+", text)
        if text.strip().lower() in ("", "none"):
            return None
        are_valid = all(size.isdecimal() and 1 <= int(size) <= LARGEST_LAYER for size in sizes)
        if not are_valid or not 1 <= len(sizes) <= MOST_LATER_LAYERS:
            raise ValueError(
                f"it should be up to {MOST_LATER_LAYERS} whole numbers from 1 to {LARGEST_LAYER}, "
                "such as 20, 10"
            )
        return ", ".join(sizes)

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
        later = self.later_layers.split(",") if self.later_layers else []
        network = MLPClassifier([units, *map(int, later)], random_state=training.context.seed)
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
        method = "L-BFGS" if network.solver == "lbfgs" else "Adam"
        layers = tuple(network.coefs_), tuple(network.intercepts_)
        return NetworkModel(training.encoder, *layers, method, network.n_iter_, network.loss_)
