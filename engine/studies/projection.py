"""Seeing encoded rows, and the spheres among them, in two dimensions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import stratified_sample
from fitbench.engine.data.table import Kind
from fitbench.engine.learners.encoding import Encoder

MOST_DRAWN = 10_000  # rows in one plot
COMPONENTS = 0, 1  # the first two choices of axis; each encoded column comes after them


def drawn_part(sample: Sample) -> Sample:
    """As many of the rows as one plot shows."""
    return sample.take(stratified_sample(sample.classes, MOST_DRAWN, 0))


@dataclass(frozen=True)
class Projection:
    """The basis is orthonormal, so a ball shows as a circle of its own radius, before `units`."""

    titles: tuple[str, str]
    basis: Floats  # encoded columns × 2
    units: Floats  # of the plot, for each of the encoded rows'
    origin: Floats
    are_dates: tuple[bool, ...] = (False, False)

    def place(self, encoded: Floats) -> Floats:
        """Where encoded rows lie in the plot."""
        return encoded @ self.basis * self.units + self.origin


@dataclass(frozen=True)
class Projections:
    """The planes that some rows can be seen in."""

    encoder: Encoder
    sample: Sample
    stretch: Floats | None = None  # what each of the encoder's columns is multiplied by

    @cached_property
    def encoded(self) -> Floats:
        """The rows as points."""
        points = self.encoder.dense(self.sample)
        return points if self.stretch is None else points * self.stretch

    @property
    def choices(self) -> list[str]:
        """The names of the possible axes."""
        return ["Component 1", "Component 2", *self.encoder.names[: self.encoder.width]]

    @cached_property
    def telling(self) -> tuple[int, int]:
        """The numeric attribute that parts the classes best, and the one that adds most to it.

        If some are stretched more than others, it is the two that are stretched most.
        """
        count = len(self.encoder.scale.inputs)
        if count < 2:
            return COMPONENTS
        if count == 2:
            first, second = 0, 1
        elif self.stretch is not None and np.ptp(self.stretch[:count]):
            first, second = np.argsort(-self.stretch[:count], stable=True)[:2].tolist()
        else:
            first, second = _best_parting(self.encoded[:, :count].T, self.sample.classes)
        return first + len(COMPONENTS), second + len(COMPONENTS)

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

    def plane(self, axes: tuple[int, int], own_units: bool = True) -> Projection:
        """Of two `choices`: in the attributes' own units, or else in those of `encoded`."""
        titles = self.choices[axes[0]], self.choices[axes[1]]
        width, scale = self.encoder.width, self.encoder.scale
        if axes[0] in COMPONENTS:
            basis = self._components[:, axes] if width else np.zeros((0, 2))
            return Projection(titles, basis, np.ones(2), np.zeros(2))
        columns = np.array(axes) - len(COMPONENTS)
        basis = np.equal.outer(np.arange(width), columns).astype(float)
        if not own_units:
            titles = f"{titles[0]}, rescaled", f"{titles[1]}, rescaled"
            return Projection(titles, basis, np.ones(2), np.zeros(2))
        label_columns = width - len(scale.inputs)
        units = np.append(scale.deviations, np.ones(label_columns))
        origin = np.append(scale.means, np.zeros(label_columns))
        if self.stretch is not None:
            units /= self.stretch
        sources = (self.encoder.attributes[at] for at in self.encoder.sources[columns])
        are_dates = tuple(each.kind is Kind.DATE for each in sources)
        return Projection(titles, basis, units[columns], origin[columns], are_dates)


def _best_parting(columns: Floats, classes: Ints) -> tuple[int, int]:
    """The centred column whose class means differ most, and the best once that is taken out."""
    sizes = np.maximum(np.bincount(classes), 1)

    def parting(column: Floats) -> float:
        return (np.bincount(classes, column) ** 2 / sizes).sum() / (column @ column + 1e-9)

    first = int(np.argmax([parting(column) for column in columns]))
    best = columns[first]
    rests = [parting(each - best * (each @ best) / (best @ best + 1e-9)) for each in columns]
    rests[first] = -1
    return first, int(np.argmax(rests))
