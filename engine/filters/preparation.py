"""From the table as read to the table that is learned from."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.core.settings import Settings
from fitbench.engine.data.cells import take_columns
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.files import ReadOptions, read_like
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.filters.base import (
    Filter,
    FittedFilter,
    LeftOut,
    apply_all,
    fit_in_turn,
    with_columns,
)
from fitbench.engine.filters.catalogue import Filters
from fitbench.engine.filters.columns import BinClass, ChangeType
from fitbench.engine.filters.copies import with_copies_together
from fitbench.engine.filters.roles import Roles, with_roles, without_leaks
from fitbench.engine.filters.rows import RemoveRows
from fitbench.engine.filters.words import Words, free_text

FEW_NUMBERS = 30  # more distinct whole numbers than this are a quantity, not classes


@dataclass(frozen=True)
class Prepared:
    """A table after the filters that run once, and what a new file must pass through."""

    preparation: "Preparation"  # with its filters in the order in which they run
    table: Table
    steps: tuple[FittedFilter, ...]


# The last one is kept, so that runs share a table, and with it all that derives from it.
_prepared: "WeakKeyDictionary[Table, tuple[Preparation, Prepared]]" = WeakKeyDictionary()


class Preparation(Settings):
    """What each attribute is for, and the filters. Whatever is unset stays as the file has it.

    Filters run in order. Those before the first that learns run once, on the whole table; the rest
    run in each training fold.
    """

    class_name: str | None = None
    positive: str | None = None
    group: str | None = None  # "" for no groups, not even of a row and its copies
    in_use: dict[str, bool] = {}  # noqa: RUF012 (pydantic copies defaults)
    filters: Filters = ()
    finds_leaks: bool = True  # False leaves all but named IDs to the checks

    @property
    def once(self) -> tuple[Filter, ...]:
        """The filters before the first that learns."""
        learning = [place for place, each in enumerate(self.filters) if each.learns]
        return self.filters[: learning[0]] if learning else self.filters

    @property
    def in_each_fold(self) -> Filters:
        """The first filter that learns, and all after it."""
        return self.filters[len(self.once) :]

    def lines(self) -> Iterator[tuple[str, str]]:
        for each in self.once:
            yield "Filter", each.summary
        for each in self.in_each_fold:
            where = "on each fold's training rows" if each.drops_rows else "in each fold"
            yield f"Filter, {where}", each.summary

    def adding_early(self, *filters: Filter) -> "Preparation":
        """With more filters, which come before any that learns."""
        return self.changed(filters=(*self.once, *filters, *self.in_each_fold))

    def apply(self, source: Table) -> Table:
        """The table that is split into folds."""
        return self.prepare(source).table

    def preview(self, table: Table) -> Table:
        """A prepared table as the model from all its rows sees it."""
        return fit_in_turn(self._with_words(table).in_each_fold, table)[0]

    def _with_words(self, table: Table) -> "Preparation":
        """If a prepared table has nothing but free text to learn from, its words are used."""
        if table.inputs or any(isinstance(each, Words) for each in self.filters):
            return self
        names = [table.attributes[index].name for index in free_text(table)]
        wanted = tuple(name for name in names if self.in_use.get(name) is not False)
        if not wanted:
            return self
        return self.changed(filters=(*self.once, Words(names=wanted), *self.in_each_fold))

    def prepare(self, source: Table) -> Prepared:
        """Give the attributes their roles, and run the filters that run once."""
        asked, prepared = _prepared.get(source, (None, None))
        if prepared is None or self not in (asked, prepared.preparation):
            prepared = self._prepare_in_order(source)
            with_words = prepared.preparation._with_words(prepared.table)
            prepared = replace(prepared, preparation=with_words)
            _prepared[source] = self, prepared
        return prepared

    def read_new_rows(
        self,
        path: Path,
        source: Table,
        needs_class: bool,
        progress: Progress = silent,
        options: ReadOptions | None = None,
    ) -> tuple[Table, Table]:
        """A test or prediction file, as read and as prepared. Every row is kept."""
        prepared = self.prepare(source)
        table, target = prepared.table, prepared.table.class_attribute.name
        needed = {table.attributes[index].name for index in table.inputs}
        for each in prepared.preparation.filters:
            if isinstance(each, Words):
                needed |= {table.attributes[index].name for index in each.columns(table)}
        if needs_class:
            needed.add(target)
        new = read_like(path, self._template(source), needed, target, progress, options)
        new = replace(new, class_index=new.index_of(target))
        width = len(source.attributes)
        known = replace(
            new, attributes=new.attributes[:width], values=take_columns(new.values, range(width))
        )
        if not needs_class:  # it may hold a placeholder
            blank = source.attributes[new.class_index], np.full(len(new), np.nan)
            known = with_columns(known, {new.class_index: blank})
        return new, apply_all(prepared.steps, known)

    def joining_copies(self, table: Table) -> Table:
        """The table with any padded copies kept together, unless the user has turned that off."""
        return with_copies_together(table) if self.finds_leaks and self.group != "" else table

    def _template(self, source: Table) -> Table:
        """What a new file is matched to. Labels that become numbers are read as text, since a
        value that training never met is then no unknown label."""
        parsed = {
            each.name
            for each in self.filters
            if isinstance(each, ChangeType) and each.to in (Kind.NUMERIC, Kind.DATE)
        }
        attributes = tuple(
            replace(each, kind=Kind.TEXT) if each.is_nominal and each.name in parsed else each
            for each in source.attributes
        )
        return replace(source, attributes=attributes)

    def _prepare_in_order(self, source: Table) -> Prepared:
        """Which rows there are, and what their classes are, is settled for all folds alike. So a
        filter for either moves ahead of those that learn, unless it goes by what they change."""
        prepared = self._prepare(source)
        table, changed = prepared.table, set[str]()
        early, late = list[Filter](), list[Filter]()
        for each in self.in_each_fold:
            involved = each.involves(table)
            sets_the_task = each.drops_rows or involved == {table.class_attribute.name}
            if sets_the_task and not each.learns and not involved & changed:
                early.append(each)
                continue
            late.append(each)
            changed |= set() if each.drops_rows else involved
        if early:
            prepared = self.changed(filters=(*self.once, *early, *late))._prepare(source)
        if not all(each.learns for each in late) and not class_problem(prepared.table):
            prepared.preparation.preview(prepared.table)  # refused now, rather than in every fold
        return prepared

    def _prepare(self, source: Table) -> Prepared:
        table = with_roles(source, self.class_name, self.group, self.in_use)
        steps: list[FittedFilter] = [Roles.of(table)]

        def run(filters: tuple[Filter, ...]) -> None:
            nonlocal table
            table, fitted = fit_in_turn(filters, table)
            steps.extend(fitted)

        def stop_leaks() -> None:
            nonlocal table
            may_group = self.group is None and not source.reading.is_ungrouped
            table = without_leaks(table, may_group, self.in_use, by_name_only=not self.finds_leaks)
            steps.append(Roles.of(table))

        run(self._text_as_labels(source))
        if not any(map(_needs_numbers, self.once)):
            run(_class_as_labels(table))
        stop_leaks()  # before a filter can remove the ID
        if self.once:
            run(self.once)
            run(_class_as_labels(table))
            stop_leaks()  # filters make new columns and classes
        unticked = (self.in_use.get(each.name) is False for each in table.attributes)
        left_out = LeftOut(tuple(np.flatnonzero(list(unticked)).tolist()))
        table = left_out.apply(table)  # last, since a new type must not bring them back
        return Prepared(self, self.joining_copies(table), (*steps, left_out))

    def _text_as_labels(self, source: Table) -> tuple[Filter, ...]:
        """Text that is ticked for use becomes labels, unless a filter gives it a type."""
        typed = {each.name for each in self.filters if isinstance(each, ChangeType)}
        ticked = [name for name, is_on in self.in_use.items() if is_on and name not in typed]
        attributes = (source.attributes[source.index_of(name)] for name in ticked)
        return tuple(ChangeType(name=each.name) for each in attributes if each.kind is Kind.TEXT)


def _needs_numbers(step: Filter) -> bool:
    return isinstance(step, BinClass) or (isinstance(step, RemoveRows) and step.test in "<≤>≥")


def _class_as_labels(table: Table) -> tuple[Filter, ...]:
    """A class of a few whole numbers, or of a few codes, is simply a class."""
    target, is_few = table.class_attribute, False
    if target.kind is Kind.TEXT:
        is_few = 1 < len(target.labels) <= min(FEW_NUMBERS, len(table) / 2)
    elif target.kind is Kind.NUMERIC:
        numbers = np.unique(table.values[:, table.class_index])
        numbers = numbers[~np.isnan(numbers)]
        is_few = len(numbers) <= FEW_NUMBERS and not (numbers % 1).any()
    return (ChangeType(name=target.name),) if is_few else ()
