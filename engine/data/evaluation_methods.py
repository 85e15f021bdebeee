"""The ways to test a learner."""

from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar, Literal

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import Settings, setting
from fitbench.engine.data.later_rows import DateSplit
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.splits import (
    held_out_share,
    positions_by_fold,
    shuffled,
    stratified_folds,
    units,
    weka_training_orders,
)
from fitbench.engine.data.table import Table

_MOST_ORDERED_ROWS = 5_000_000  # in all the folds of one repeat


def _times(repeats: int) -> str:
    return f"{repeats} × " if repeats > 1 else ""


class EvaluationMethod(Settings):
    """Which rows a run trains on, and which it tests."""

    leaves_rows_out: ClassVar[bool] = False  # so only `training_orders` tells what is trained on

    @property
    def summary(self) -> str:
        """A few words for reports, such as “10-fold cross-validation”."""
        return self.title.lower()

    def models(self, table: Table) -> int:
        """How many a run fits, the final one included."""
        return 1

    def held_out(self, sample: Sample, seed: int) -> Iterable[list[Ints]]:
        """For each repeat, the rows of each fold. None: the model from all rows is tested."""
        return []

    def training_orders(self, sample: Sample, seed: int) -> list[Ints] | None:
        """Each fold's training rows in Weka's order, for all repeats. None is the file's order."""
        return None

    def note(self, table: Table) -> str:
        """What a reader should know about this test of this table, or ""."""
        return ""


class CrossValidation(EvaluationMethod):
    """Deals the rows into stratified folds, and tests each by a model trained on the others."""

    title = "Cross-validation"
    kind: Literal["cross-validation"] = "cross-validation"
    folds: int = setting(
        10, "Folds", "Each part is tested once, by a model trained on the others.", ge=2, le=10**6
    )
    repeats: int = setting(
        1, "Repeats", "Repeat with new folds, and pool the predictions.", ge=1, le=100
    )

    @property
    def summary(self) -> str:
        return f"{_times(self.repeats)}{self.folds}-fold cross-validation"

    def models(self, table: Table) -> int:
        return self.folds * self.repeats + 1

    def held_out(self, sample: Sample, seed: int) -> Iterable[list[Ints]]:
        count = units(sample).max() + 1
        if self.folds > count:
            unit = "row" if sample.table.families is None else "distinct row"
            if sample.table.group_index is not None:
                unit = "group"
            raise InputError(
                f"{self.folds} folds need at least {self.folds} {unit}s, and "
                f"{sample.table.name} has {count}. Use fewer folds, or test on the training set."
            )
        return (
            positions_by_fold(stratified_folds(sample, self.folds, seed + repeat))
            for repeat in range(self.repeats)
        )

    def training_orders(self, sample: Sample, seed: int) -> list[Ints] | None:
        if sample.table.families is not None or self.folds * len(sample) > _MOST_ORDERED_ROWS:
            return None
        repeats = range(seed, seed + self.repeats)
        return [rows for each in repeats for rows in weka_training_orders(sample, self.folds, each)]


class LeaveOneOut(EvaluationMethod):
    """Tests each row, or each group, by a model trained on all the others."""

    title = "Leave-one-out"
    kind: Literal["leave-one-out"] = "leave-one-out"

    def models(self, table: Table) -> int:
        return int(units(Sample.of(table)).max()) + 2

    def held_out(self, sample: Sample, seed: int) -> Iterable[list[Ints]]:
        return [positions_by_fold(units(sample))]


class PercentageSplit(EvaluationMethod):
    """Shuffles the rows, trains on the first of them and tests on the rest; perhaps repeatedly."""

    title = "Percentage split"
    kind: Literal["split"] = "split"
    percent: float = setting(
        66.0, "Train on (%)", "How many of the rows to train on; the rest are tested.", gt=0, lt=100
    )
    repeats: int = setting(
        1, "Repeats", "Repeat with new splits, for a mean and a standard deviation.", ge=1, le=100
    )

    @property
    def summary(self) -> str:
        return f"{_times(self.repeats)}{self.percent:g}% split"

    def models(self, table: Table) -> int:
        return self.repeats + 1

    def held_out(self, sample: Sample, seed: int) -> Iterable[list[Ints]]:
        return ([self._tested(sample, seed + repeat)] for repeat in range(self.repeats))

    def training_orders(self, sample: Sample, seed: int) -> list[Ints] | None:
        if sample.table.families is not None:
            return None
        trained = len(sample) - len(self._tested(sample, seed))
        return [shuffled(len(sample), seed + repeat)[:trained] for repeat in range(self.repeats)]

    def _tested(self, sample: Sample, seed: int) -> Ints:
        rows = held_out_share(sample, self.percent, seed)
        if len(rows) in (0, len(sample)):
            raise InputError(
                f"A {self.percent:g}% split of {sample.table.name} leaves no rows to "
                f"{'train' if len(rows) else 'test'} on. Choose another percentage."
            )
        return rows


class LaterDates(EvaluationMethod):
    """Trains on the rows before a date, and tests on the later rows of other groups."""

    title = "Later dates"
    leaves_rows_out = True
    kind: Literal["later"] = "later"
    column: str | None = setting(
        None,
        "Date column",
        "It holds dates, or numbers such as years, and need not be one that is learned from.",
        unset="Choose…",
        among="dates",
    )
    start: str | None = setting(
        None, "Test from", "The first date to test on, such as 2021-03-31.", unset="year-month-day"
    )

    @property
    def summary(self) -> str:
        return f"test on {self.column} from {self.start}"

    def models(self, table: Table) -> int:
        return 2

    def held_out(self, sample: Sample, seed: int) -> Iterable[list[Ints]]:
        return [[self.split(sample.table).later]]

    def training_orders(self, sample: Sample, seed: int) -> list[Ints] | None:
        return [self.split(sample.table).earlier]

    def note(self, table: Table) -> str:
        return self.split(table).note

    def split(self, table: Table) -> DateSplit:
        """The table's rows on either side of the date."""
        if not self.column or not self.start:
            raise InputError("Choose the date column, and the first date to test on.")
        return DateSplit.of(table, self.column, self.start)


class SuppliedFile(EvaluationMethod):
    """Trains on all the rows, and tests on those of another file."""

    title = "Test file"
    kind: Literal["file"] = "file"
    path: Path | None = setting(
        None, "File", "Rows with the same attributes, kept apart from training.", unset="Choose…"
    )

    @property
    def summary(self) -> str:
        return f"test file {self.path.name if self.path else ''}"


class OnTraining(EvaluationMethod):
    """Tests the model on the rows that it was trained on."""

    title = "Training set (optimistic)"
    kind: Literal["training"] = "training"


def is_repeated_split(method: EvaluationMethod) -> bool:
    """Whether this is a percentage split that is made more than once."""
    return isinstance(method, PercentageSplit) and method.repeats > 1


AnyMethod = CrossValidation | LeaveOneOut | PercentageSplit | LaterDates | SuppliedFile | OnTraining
