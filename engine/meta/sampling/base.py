"""What every sampler provides. Samplers act on training rows only."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.settings import Settings
from fitbench.engine.data.classes import positive_class
from fitbench.engine.data.files import SYNTHETIC_MARK
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.learners.base import Description, Fit, Model, Prediction
from fitbench.engine.meta.sampling.synthesis import Synthetic


@dataclass(frozen=True)
class Skew:
    """Labelled rows, with the class to raise and the class to thin."""

    sample: Sample
    target: int
    largest: int

    @classmethod
    def of(cls, sample: Sample, named: str | None) -> "Skew":
        rows = sample.labelled()
        counts = np.bincount(rows.classes, minlength=len(rows.labels))
        rarest = len(counts) - 1 - int(np.where(counts, counts, np.inf)[::-1].argmin())
        target = rarest if named is None else positive_class(rows.table, named)
        return cls(rows, target, int(counts.argmax()))

    @property
    def rare(self) -> Ints:
        return self.sample.rows[self.sample.classes == self.target]

    @property
    def common(self) -> Ints:
        return self.sample.rows[self.sample.classes == self.largest]

    @property
    def is_skewed(self) -> bool:
        return 0 < len(self.rare) < len(self.common)

    def without(self, dropped: Ints) -> Ints:
        return self.sample.rows[~np.isin(self.sample.rows, dropped)]


@dataclass(frozen=True)
class Feedback:
    """What ASMO decided."""

    isolated: float  # the share of rare rows
    two_class: bool
    sizes: tuple[int, ...]  # of the clusters
    rates: tuple[tuple[float, float], ...]  # for each: times over-sampled, and share kept
    trials: tuple[tuple[str, float], ...]

    @property
    def path(self) -> str:
        return "clusters, two-class generation" if self.two_class else "SMOTE"


@dataclass(frozen=True)
class Rebalanced:
    """For reports. Sizes are weights, by class."""

    target: int
    before: Floats
    after: Floats
    notes: tuple[str, ...]
    feedback: Feedback | None


@dataclass(frozen=True)
class Resampling:
    kept: Ints  # real rows of the table
    made: Synthetic | None = None
    scales: Floats | None = None  # of the weights, by class
    notes: tuple[str, ...] = ()
    feedback: Feedback | None = None
    clusters: list[Ints] = field(default_factory=list)  # of rare rows

    def sample(self, table: Table) -> Sample:
        if self.made is None and self.scales is None:
            return Sample(table, self.kept)
        made = self.made or Synthetic(self.kept[:0], self.kept[:0], table.values[:0])
        values = np.empty((len(self.kept) + len(made.seeds), len(table.attributes)), order="F")
        for column, source in zip(values.T, table.values.T, strict=True):
            source.take(self.kept, out=column[: len(self.kept)], mode="clip")
        values[len(self.kept) :] = made.values
        weights = table.weights[np.append(self.kept, made.seeds)]
        if self.scales is not None:
            weights *= self.scales[values[:, table.class_index].astype(np.intp)]
        return Sample.of(replace(table, values=values, weights=weights))

    def marked(self, table: Table) -> Table:
        """For export: a first column tells the synthetic rows from the real ones."""
        sample = self.sample(table)
        rows = sample.table.take(sample.rows)
        mark = Attribute(SYNTHETIC_MARK, Kind.NOMINAL, ("no", "yes"))
        values = np.column_stack([np.arange(len(rows)) >= len(self.kept), rows.values])
        return Table(
            rows.name, (mark, *rows.attributes), values, rows.weights, rows.class_index + 1
        )


class Sampler(Settings):
    help: ClassVar[str]

    @property
    def name(self) -> str:
        """A word or two for the run list."""
        return self.title

    @property
    def fits(self) -> int:
        """About how many times it trains the learner."""
        return 1

    def warm_up(self) -> None:
        """Load what resampling needs."""

    @abstractmethod
    def sizes(self, rare: int, common: int) -> tuple[int, int] | None:
        """The rows of both classes afterwards; None if that depends on more."""

    @abstractmethod
    def _resample(self, skew: Skew, fit: Fit, seed: int) -> Resampling: ...

    def resample(self, skew: Skew, fit: Fit, seed: int) -> Resampling:
        if not skew.is_skewed:
            name = skew.sample.labels[skew.target]
            note = f"Nothing was resampled: {name} is absent, or no rarer than the other classes."
            return Resampling(skew.sample.rows, notes=(note,))
        return self._resample(skew, fit, seed)

    def wrap(self, fit: Fit, named: str | None, seed: int) -> Fit:
        def resampled(sample: Sample) -> Model:
            skew = Skew.of(sample, named)
            done = self.resample(skew, fit, seed)
            rows = done.sample(sample.table)
            sizes = sample.class_weights, rows.class_weights
            return ResampledModel(
                fit(rows), Rebalanced(skew.target, *sizes, done.notes, done.feedback)
            )

        return resampled


@dataclass(frozen=True)
class ResampledModel(Model):
    base: Model
    report: Rebalanced

    def predict(self, sample: Sample) -> Prediction:
        return self.base.predict(sample)

    def describe(self) -> Description:
        remark = " ".join(self.report.notes) or "It was trained on rebalanced rows."
        return self.base.describe().adding(remark, self.report)

    def choices(self) -> dict[str, str]:
        if not (feedback := self.report.feedback):
            return self.base.choices()
        rates = "; ".join(rates_text(*each) for each in feedback.rates)
        own = {"Isolated": f"{feedback.isolated:.1%}", "ASMO's path": feedback.path, "Rates": rates}
        return own | self.base.choices()


def rates_text(over: float, keep: float) -> str:
    return f"+{100 * over:.0f}%, keep {keep:.0%}"
