"""What a run keeps of each tested row. Every score, curve and table derives from this."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints, Mask
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import NO_CLASS
from fitbench.engine.learners.base import Model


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
    extras: dict[str, Ints] = field(default_factory=dict)

    @classmethod
    def of(cls, model: Model, test: Sample, prior: Floats, split: int = 0) -> "Predictions":
        test = test if test.table.all_rows_labelled else test.take(test.classes != NO_CLASS)
        answer = model.predict(test)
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
        return self._combined([self], lambda columns: columns[0][positions])
