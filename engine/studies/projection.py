"""Seeing encoded rows, and the spheres among them, in two dimensions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_sample
from fitbench.engine.data.table import Kind
from fitbench.engine.learners.encoding import Encoder

MOST_DRAWN = 10_000  # rows in one plot
COMPONENTS = 0, 1  # the first two choices of axis; each encoded column comes after them


def drawn_part(sample: Sample) -> Sample:
    return sample.take(stratified_sample(sample.classes, MOST_DRAWN, 0))


@dataclass(frozen=True)
class Projection:
    """The basis is orthonormal, so a ball shows as a circle of its own radius, before `units`."""

    titles: tuple[str, str]
    basis: Floats  # encoded columns × 2
    units: Floats  # of the data's own, for each standard deviation
    origin: Floats
    are_dates: tuple[bool, ...] = (False, False)

    def place(self, encoded: Floats) -> Floats:
        return encoded @ self.basis * self.units + self.origin


@dataclass(frozen=True)
class Projections:
    """The planes that some rows can be seen in."""

    encoder: Encoder
    sample: Sample

    @cached_property
    def encoded(self) -> Floats:
        return self.encoder.dense(self.sample)

    @property
    def choices(self) -> list[str]:
        return ["Component 1", "Component 2", *self.encoder.names[: self.encoder.width]]

    @cached_property
    def telling(self) -> tuple[int, int]:
        """The numeric attribute that parts the classes best, and the one that adds most to it."""
        if (count := len(self.encoder.scale.inputs)) < 3:
            return (2, 3) if count == 2 else COMPONENTS
        classes, columns = self.sample.classes, self.encoded[:, :count].T
        sizes = np.maximum(np.bincount(classes), 1)

        def parting(column: Floats) -> float:
            return (np.bincount(classes, column) ** 2 / sizes).sum() / (column @ column + 1e-9)

        first = int(np.argmax([*map(parting, columns)]))
        best = columns[first]
        rests = [parting(each - best * (each @ best) / (best @ best + 1e-9)) for each in columns]
        rests[first] = -1
        return first + 2, int(np.argmax(rests)) + 2

    @cached_property
    def _components(self) -> Floats:
        """By subspace iteration, which stays quick for thousands of columns."""
        centred = self.encoded - self.encoded.mean(axis=0)
        basis = np.random.default_rng(0).normal(size=(centred.shape[1], min(centred.shape[1], 12)))
        for _ in range(8):
            basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
        projected = centred @ basis
        leading = basis @ np.linalg.eigh(projected.T @ projected)[1][:, ::-1]
        return np.column_stack([leading, np.zeros((len(basis), 2))])[:, :2]

    def plane(self, axes: tuple[int, int]) -> Projection:
        titles, scale = (self.choices[axes[0]], self.choices[axes[1]]), self.encoder.scale
        if axes[0] in COMPONENTS:
            basis = self._components[:, axes] if self.encoder.width else np.zeros((0, 2))
            return Projection(titles, basis, np.ones(2), np.zeros(2))
        columns, labels = np.array(axes) - 2, self.encoder.width - len(scale.inputs)
        basis = 1.0 * (np.arange(self.encoder.width)[:, None] == columns)
        units, origin = (
            np.append(scale.deviations, np.ones(labels)),
            np.append(scale.means, np.zeros(labels)),
        )
        sources = (self.encoder.attributes[at] for at in self.encoder.sources[columns])
        are_dates = tuple(each.kind is Kind.DATE for each in sources)
        return Projection(titles, basis, units[columns], origin[columns], are_dates)
