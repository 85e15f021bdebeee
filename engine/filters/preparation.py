"""From the table as read to the table that is learned from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from pathlib import Path
from typing import Annotated
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import Field, field_validator

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.core.settings import Settings
from fitbench.engine.data.files import ReadOptions, read_like
from fitbench.engine.data.files.roles import grouped
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.filters import AnyFilter
from fitbench.engine.filters.base import Filter, Step, with_columns, with_use
from fitbench.engine.filters.columns import BinClass, ChangeType
from fitbench.engine.filters.learned import ColumnFilter
from fitbench.engine.filters.rows import RemoveRows
from fitbench.engine.learners.base import Description, Fit, Model, Prediction

FEW_NUMBERS = 30  # more distinct whole numbers than this are a quantity, not classes

# The last one is kept, so that runs share a table, and with it all that derives from it.
_prepared: "WeakKeyDictionary[Table, tuple[Preparation, Table, list[Step]]]" = WeakKeyDictionary()


class Preparation(Settings):
    """What each attribute is for, and the filters. Whatever is unset stays as the file has it."""

    class_name: str | None = None
    positive: str | None = None
    group: str | None = None  # "" for no groups
    in_use: dict[str, bool] = {}  # noqa: RUF012 (pydantic copies defaults)
    filters: tuple[Annotated[AnyFilter, Field(discriminator="kind")], ...] = ()

    @field_validator("filters")
    @classmethod
    def _learning_comes_last(cls, filters: tuple[Filter, ...]) -> tuple[Filter, ...]:
        return tuple(sorted(filters, key=lambda each: each.learns))

    def lines(self) -> Iterator[tuple[str, str]]:
        for each in self.filters:
            yield "Filter, in each fold" if each.learns else "Filter", each.summary

    def apply(self, source: Table) -> Table:
        """All but the filters that learn."""
        return self._prepare(source)[0]

    def preview(self, table: Table) -> Table:
        """A prepared table as the model from all its rows sees it."""
        return _fitted([each for each in self.filters if each.learns], table)[0]

    def wrap(self, fit: Fit) -> Fit:
        """Fit the filters that learn on the same rows as the model."""
        learning = [each for each in self.filters if each.learns]

        def filtered(sample: Sample) -> Model:
            table, steps = _fitted(learning, sample.table.take(sample.rows))
            return FilteredModel(steps, fit(Sample.of(table)))

        return filtered if learning else fit

    def read_new_rows(
        self,
        path: Path,
        source: Table,
        needs_class: bool,
        progress: Progress = silent,
        options: ReadOptions | None = None,
    ) -> tuple[Table, Table]:
        """A test or prediction file, as read and as prepared. Every row is kept."""
        table, steps = self._prepare(source)
        target = table.class_attribute.name
        needed = {table.attributes[at].name for at in table.inputs} | (
            {target} if needs_class else set()
        )
        new = read_like(path, source, needed, target, progress, options)
        new = replace(new, class_index=new.index_of(target))
        width = len(source.attributes)
        known = replace(new, attributes=new.attributes[:width], values=new.values[:, :width])
        if not needs_class:  # it may hold a placeholder
            blank = source.attributes[new.class_index], np.full(len(new), np.nan)
            known = with_columns(known, {new.class_index: blank})
        return new, _through(steps, known)

    def _prepare(self, source: Table) -> tuple[Table, list[Step]]:
        if (known := _prepared.get(source)) and known[0] == self:
            return known[1:]
        fixed = [each for each in self.filters if not each.learns]
        table = self._with_roles(source)
        target, group = table.class_index, table.group_index
        in_use = {at: each.in_use for at, each in enumerate(table.attributes)}
        steps: list[Step] = [
            lambda new: replace(with_use(new, in_use), class_index=target, group_index=group)
        ]
        needs_numbers = any(
            isinstance(each, BinClass) or (isinstance(each, RemoveRows) and each.test in "<≤>≥")
            for each in fixed
        )
        for stage, converts in (self._made_nominal(source), not needs_numbers), (fixed, True):
            table, taken = _fitted(stage, table)
            table, last = _fitted(_class_as_labels(table) if converts else [], table)
            steps += taken + last
        left_out = {
            at: False
            for at, each in enumerate(table.attributes)
            if self.in_use.get(each.name) is False
        }
        steps.append(partial(with_use, in_use=left_out))  # a new type must not bring them back
        table = steps[-1](table)
        for each in self.filters:
            for name in each.names if isinstance(each, ColumnFilter) else ():
                table.index_of(name)  # refused now, rather than in every fold
        _prepared[source] = self, table, steps
        return table, steps

    def _made_nominal(self, source: Table) -> list[Filter]:
        """Text that is ticked for use becomes labels."""
        ticked = (
            source.attributes[source.index_of(name)] for name, on in self.in_use.items() if on
        )
        return [ChangeType(name=each.name) for each in ticked if each.kind is Kind.TEXT]

    def _with_roles(self, source: Table) -> Table:
        table = with_use(source, {source.index_of(name): on for name, on in self.in_use.items()})
        class_index = source.index_of(self.class_name) if self.class_name else source.class_index
        group_index = source.index_of(self.group) if self.group else None
        if group_index == class_index:
            raise InputError("The class cannot also group the rows. Choose another attribute.")
        if self.group is None and source.group_index not in (None, class_index):
            assert source.group_index is not None
            is_input = self.in_use.get(source.attributes[source.group_index].name)
            group_index = None if is_input else source.group_index
        table = replace(table, class_index=class_index, group_index=group_index)
        if (
            class_index != source.class_index
            and not (last := table.attributes[source.class_index]).in_use
            and last.name not in self.in_use
        ):
            note = f"“{last.name}” is like an ID, so it is left out of learning; tick it to use it."
            table = replace(table, notes=(*table.notes, note))
            return grouped(table) if self.group is None and group_index is None else table
        return table


def _class_as_labels(table: Table) -> list[Filter]:
    """A class of a few whole numbers, or of a few codes, is simply a class."""
    if table.class_attribute.kind is Kind.TEXT and 1 < len(table.class_attribute.labels) <= min(
        FEW_NUMBERS, len(table) / 2
    ):
        return [ChangeType(name=table.class_attribute.name)]
    if table.class_attribute.kind is not Kind.NUMERIC:
        return []
    numbers = np.unique(table.values[:, table.class_index])
    numbers = numbers[~np.isnan(numbers)]
    is_few = len(numbers) <= FEW_NUMBERS and not (numbers % 1).any()
    return [ChangeType(name=table.class_attribute.name)] if is_few else []


def _fitted(filters: Sequence[Filter], table: Table) -> tuple[Table, list[Step]]:
    """The filtered table, and the steps that new rows take."""
    steps = []
    for each in filters:
        step = each.fit(table)
        table = step(table)
        steps += [] if each.drops_rows else [step]
    return table, steps


def _through(steps: Sequence[Step], table: Table) -> Table:
    return reduce(lambda rows, step: step(rows), steps, table)


@dataclass(frozen=True)
class FilteredModel(Model):
    steps: list[Step]
    base: Model

    def predict(self, sample: Sample) -> Prediction:
        return self.base.predict(Sample.of(_through(self.steps, sample.table.take(sample.rows))))

    def describe(self) -> Description:
        return self.base.describe()

    def choices(self) -> dict[str, str]:
        return self.base.choices()
