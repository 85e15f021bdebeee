"""What every way of choosing attributes from the training rows alone shares."""

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import ClassVar

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import counted
from fitbench.engine.core.stored import stored
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Table
from fitbench.engine.learners.base import Context
from fitbench.engine.learners.model import Description, Detail, Model
from fitbench.engine.meta.wrapper import Wrapper, WrapperModel
from fitbench.engine.metrics.predictions import Prediction

_MOST_NAMED = 8  # in a cell of the table of folds


class Selection(Detail):
    """The record of any search for attributes."""

    method: ClassVar[str]
    heading: ClassVar[str] = "Attributes, in order"  # of its column in the table of folds
    offered: int  # the attributes to choose from

    @property
    def names(self) -> list[str]:
        """Of the attributes that were kept."""
        raise NotImplementedError

    def _table(self, header: list[str], rows: list[list[str]]) -> list[Block]:
        return [Grid(f"{self.method} (full training set)", header, rows)]


Found = tuple[list[int], Selection]
"""The attributes that a search kept, and its record."""


class Narrowing:
    """Views of one table with only some attributes in use. No cell is copied."""

    def __init__(self, table: Table) -> None:
        self._table, self._unused = table, list(table.attributes)
        for index in table.inputs:
            self._unused[index] = replace(self._unused[index], in_use=False)

    def to(self, kept: Collection[int]) -> Table:
        """The table with these inputs alone."""
        attributes = self._unused.copy()
        for index in kept:
            attributes[index] = self._table.attributes[index]
        return replace(self._table, attributes=tuple(attributes))


@stored("selected-model")
@dataclass(frozen=True, eq=False)
class SelectedModel(WrapperModel):
    """A model of the attributes that were kept."""

    kept: tuple[int, ...]
    selection: Selection

    def predict(self, sample: Sample) -> Prediction:
        return self.base.predict(Sample(Narrowing(sample.table).to(self.kept), sample.rows))

    def choices(self) -> dict[str, str]:
        names = self.selection.names
        rest = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
        named = ", ".join(names[:_MOST_NAMED]) + rest
        return {self.selection.heading: named, **self.base.choices()}

    def describe(self) -> Description:
        return self.base.describe().adding(
            f"{self.selection.method} kept {len(self.kept)} of "
            f"{counted(self.selection.offered, 'attribute')}: {', '.join(self.selection.names)}.",
            self.selection,
        )


class Selected(Wrapper):
    """Searches for attributes, and fits `base` on those."""

    @abstractmethod
    def _search(self, sample: Sample, context: Context) -> Found | None:
        """None if the rows are too few to judge by."""

    def fit(self, sample: Sample, context: Context) -> Model:
        found = self._search(sample, context) if sample.attributes else None
        if found is None:
            return self.base.fit(sample, context)
        kept, selection = found
        narrowed = Sample(Narrowing(sample.table).to(kept), sample.rows)
        return SelectedModel(self.base.fit(narrowed, context), tuple(kept), selection)
