"""A model's answers, and what a run keeps of each tested row. Every score derives from these."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import NO_CLASS

UNCLASSIFIED = -1


@dataclass(frozen=True)
class Prediction:
    """What a model says of some rows."""

    shares: Floats  # probabilities, rows × declared classes; each row sums to 1
    decisions: Ints  # a class, or UNCLASSIFIED
    extras: dict[str, Any] = field(default_factory=dict)  # further arrays, with an entry per row

    @classmethod
    def likeliest(cls, shares: Floats) -> "Prediction":
        """Each row gets its likeliest class; the first, on a tie."""
        return cls(shares, shares.argmax(axis=1))


@stored("predictions")
@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry per tested row and repeat. Rows with no class are not tested."""

    rows: Ints  # in the tested table
    splits: Ints  # repeat × folds + fold
    truth: Ints
    weights: Floats
    shares: Floats
    decisions: Ints
    prior_errors: Floats  # absolute and squared error of the training rows' class frequencies
    majority: Ints  # the training rows' heaviest class
    extras: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls, predict: Callable[[Sample], Prediction], test: Sample, training: Sample, split: int = 0
    ) -> "Predictions":
        """Test a model's `predict` on some rows. `training` gives the baselines."""
        if not test.table.all_rows_labelled:
            test = test.take(test.classes != NO_CLASS)
        answer, prior = predict(test), training.prior
        prior_errors = np.column_stack([2 * (1 - prior), 1 - 2 * prior + prior @ prior])
        return cls(
            test.rows,
            np.full(len(test), split),
            test.classes,
            test.weights,
            answer.shares,
            answer.decisions,
            prior_errors.take(test.classes, axis=0),
            np.full(len(test), prior.argmax()),
            answer.extras,
        )

    @classmethod
    def pooled(cls, parts: "list[Predictions]") -> "Predictions":
        """The parts, one after another."""
        return cls._combined(parts, np.concatenate)

    @classmethod
    def _combined(
        cls, parts: "list[Predictions]", combine: Callable[[list[Any]], Any]
    ) -> "Predictions":
        names = [each.name for each in fields(cls) if each.name != "extras"]
        columns = {name: combine([getattr(part, name) for part in parts]) for name in names}
        extras = {key: combine([part.extras[key] for part in parts]) for key in parts[0].extras}
        return cls(**columns, extras=extras)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, positions: Ints | Mask) -> "Predictions":
        """Some of the entries."""
        return self._combined([self], lambda columns: columns[0][positions])
