"""What every sampler provides. Samplers act on training rows only."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from fitbench.engine.core.arrays import Floats, Ints
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import fixed, percent
from fitbench.engine.core.settings import Settings
from fitbench.engine.core.stored import stored
from fitbench.engine.data.classes import positive_class
from fitbench.engine.data.files import SYNTHETIC_MARK
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.learners.base import Context, Learner
from fitbench.engine.meta.sampling.synthesis import Synthetic


@dataclass(frozen=True)
class Skew:
    """Labelled rows, with the class to raise and the class to thin."""

    sample: Sample
    target: int
    largest: int

    @classmethod
    def of(cls, sample: Sample, named: str | None) -> "Skew":
        """The named class is raised, or else the lightest; the heaviest is thinned."""
        rows = sample.labelled()
        weights = rows.class_weights
        rarest = len(weights) - 1 - int(np.where(weights, weights, np.inf)[::-1].argmin())
        target = rarest if named is None else positive_class(rows.table, named)
        return cls(rows, target, int(weights.argmax()))

    @property
    def rare(self) -> Ints:
        """The table's rows of the class to raise."""
        return self.sample.rows[self.sample.classes == self.target]

    @property
    def common(self) -> Ints:
        """The table's rows of the class to thin."""
        return self.sample.rows[self.sample.classes == self.largest]

    @property
    def sizes(self) -> tuple[float, float]:
        """The weights of the rare class and of the common one."""
        weights = self.sample.class_weights
        return float(weights[self.target]), float(weights[self.largest])

    @property
    def is_skewed(self) -> bool:
        """Whether there is anything to rebalance."""
        rare, common = self.sizes
        return 0 < rare < common

    def without(self, dropped: Ints) -> Ints:
        """All the other rows."""
        return self.sample.rows[~np.isin(self.sample.rows, dropped)]


@stored("asmo-feedback")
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
        """Which of its two ways of making rows it took."""
        return "clusters, two-class generation" if self.two_class else "SMOTE"

    def choices(self) -> dict[str, str]:
        """For the report's table of folds."""
        rates = "; ".join(rates_text(*each) for each in self.rates)
        return {"Isolated": f"{self.isolated:.1%}", "ASMO's path": self.path, "Rates": rates}

    def grids(self) -> list[Grid]:
        """Its decisions, and the trials behind them."""
        steps = [["Isolated rare rows", percent(self.isolated)], ["Path", self.path]]
        for number, (size, rates) in enumerate(zip(self.sizes, self.rates, strict=True), 1):
            where = f"Cluster {number}" if len(self.sizes) > 1 else "Rates"
            steps.append([where, f"{size:,} rare rows, {rates_text(*rates)}"])
        grids = [Grid("ASMO's decisions", ["Step", "Outcome"], steps)]
        if self.trials:
            trials = [[rates, fixed(score)] for rates, score in self.trials]
            grids.append(Grid("ASMO's trials", ["Rates", "Score"], trials))
        return grids


@dataclass(frozen=True)
class Resampling:
    """The rows that a sampler keeps and makes."""

    kept: Ints  # real rows of the table
    made: Synthetic | None = None
    scales: Floats | None = None  # of the weights, by class
    notes: tuple[str, ...] = ()
    feedback: Feedback | None = None
    clusters: list[Ints] = field(default_factory=list)  # of rare rows

    def sample(self, table: Table) -> Sample:
        """The rows to train on. Each new row remembers its parents, for any inner split."""
        if self.made is None and self.scales is None:
            return Sample(table, self.kept)
        made = self.made or Synthetic(self.kept[:0], self.kept[:0], table.values[:0])
        values = np.empty((len(self.kept) + len(made.seeds), len(table.attributes)), order="F")
        for column, source in zip(values.T, table.values.T, strict=True):
            source.take(self.kept, out=column[: len(self.kept)], mode="clip")
        values[len(self.kept) :] = made.values
        origins = Sample(table, np.append(self.kept, made.seeds))
        partners = Sample(table, np.append(self.kept, made.partners))
        weights = origins.weights.copy()
        if self.scales is not None:
            weights *= self.scales[values[:, table.class_index].astype(np.intp)]
        return Sample.of(
            replace(
                table,
                values=values,
                weights=weights,
                kinship=origins.families,
                partners=partners.families,
            )
        )

    def marked(self, table: Table) -> Table:
        """For export: a first column tells the synthetic rows from the real ones."""
        sample = self.sample(table)
        rows = sample.table.take(sample.rows)
        mark = Attribute(SYNTHETIC_MARK, Kind.NOMINAL, ("no", "yes"))
        is_new = 1.0 * (np.arange(len(rows)) >= len(self.kept))
        values = np.column_stack([is_new, np.asarray(rows.values)])
        return Table(
            rows.name, (mark, *rows.attributes), values, rows.weights, rows.class_index + 1
        )


class Sampler(Settings):
    """A way to rebalance training rows. A row's weight counts as that many rows."""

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
    def sizes(self, rare: float, common: float) -> tuple[float, float] | None:
        """The weights of both classes afterwards; None if that depends on more."""

    @abstractmethod
    def _resample(self, skew: Skew, learner: Learner, context: Context) -> Resampling: ...

    def resample(self, skew: Skew, learner: Learner, context: Context) -> Resampling:
        """Rebalance the rows for this learner, which only ASMO consults."""
        if not skew.is_skewed:
            name = skew.sample.labels[skew.target]
            note = f"Nothing was resampled: {name} is absent, or no rarer than the other classes."
            return Resampling(skew.sample.rows, notes=(note,))
        return self._resample(skew, learner, context)


def rates_text(over: float, keep: float) -> str:
    """Rates of over-sampling and of keeping, in words."""
    return f"+{100 * over:.0f}%, keep {keep:.0%}"
