"""From the table as read to the table that is learned from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from fitbench.engine.core.arrays import Ints
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.core.settings import Settings
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.files import ReadOptions
from fitbench.engine.data.files.notes import quoted
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.filters.base import (
    Filter,
    FittedFilter,
    LeftOut,
    fit_in_turn,
)
from fitbench.engine.filters.catalogue import Filters
from fitbench.engine.filters.columns import BinClass, ChangeType
from fitbench.engine.filters.copies import with_copies_together
from fitbench.engine.filters.edits import Edit, edited, remaining_rows
from fitbench.engine.filters.formulas.column import Formula
from fitbench.engine.filters.formulas.lineage import Lineage
from fitbench.engine.filters.intake import Intake
from fitbench.engine.filters.lab_values import LabValues, holds_lab_values
from fitbench.engine.filters.pipeline import Pipeline
from fitbench.engine.filters.roles import with_roles, without_leaks
from fitbench.engine.filters.rows import RemoveRows
from fitbench.engine.filters.to_numbers import by_way_of_text, template_for_new_files
from fitbench.engine.filters.words import Words, free_text

FEW_NUMBERS = 30  # more distinct whole numbers than this are a quantity, not classes


@dataclass(frozen=True)
class Prepared:
    """A table after the filters that run once, and what a new file must pass through."""

    preparation: "Preparation"  # with its filters in the order in which they run
    table: Table
    steps: tuple[FittedFilter, ...]
    rows: Ints  # each one's place in the table as read
    lineage: Lineage


# The last one is kept, so that runs share a table, and with it all that derives from it.
_prepared: "WeakKeyDictionary[Table, tuple[Preparation, Prepared]]" = WeakKeyDictionary()


class Preparation(Settings):
    """What each attribute is for, the edits and the filters. What is unset stays as in the file.

    The edits come first, and then the filters in order. Those before the first that learns run
    once, on the whole table; the rest run in each training fold.
    """

    class_name: str | None = None
    positive: str | None = None
    group: str | None = None  # "" for no groups, not even of a row and its copies
    in_use: dict[str, bool] = {}  # noqa: RUF012 (pydantic copies defaults)
    edits: tuple[Edit, ...] = ()
    filters: Filters = ()
    finds_leaks: bool = True  # False leaves lab values, and all leaks but named IDs, to the checks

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
        for edit in self.edits:
            yield "Edit", edit.summary
        for each in self.once:
            yield "Filter", each.summary
        for each in self.in_each_fold:
            where = "on each fold's training rows" if each.drops_rows else "in each fold"
            yield f"Filter, {where}", each.summary

    def adding_early(self, *filters: Filter) -> "Preparation":
        """With more filters, which come before any that learns."""
        return self.changed(filters=(*self.once, *filters, *self.in_each_fold))

    def with_filters(self, filters: Sequence[Filter]) -> "Preparation":
        """With these filters instead. A formula that goes takes its column's roles with it."""
        changed = self.changed(filters=tuple(filters))
        for name in self._formula_names - changed._formula_names:
            changed = changed._renaming(name, None)
        return changed

    def replacing(self, places: slice, new: Filter) -> "Preparation":
        """With a filter in these places. A formula that is renamed keeps its column's roles."""
        changed, filters = self, list[Filter](self.filters)
        for old in filters[places]:
            if isinstance(old, Formula) and isinstance(new, Formula):
                changed = changed._renaming(old.name, new.name)
        filters[places] = [new]
        return changed.changed(filters=tuple(filters))

    def _renaming(self, old: str, new: str | None) -> "Preparation":
        in_use = {name: is_on for name, is_on in self.in_use.items() if name != old}
        if new is not None and old in self.in_use:
            in_use[new] = self.in_use[old]
        changed = self.changed(in_use=in_use, group=new if self.group == old else self.group)
        if self.class_name == old:
            return changed.changed(class_name=new, positive=self.positive if new else None)
        return changed

    @property
    def _formula_names(self) -> set[str]:
        return {each.name for each in self.filters if isinstance(each, Formula)}

    def apply(self, source: Table) -> Table:
        """The table that is split into folds."""
        return self.prepare(source).table

    def preview(self, table: Table) -> Table:
        """A prepared table as the model from all its rows sees it."""
        return fit_in_turn(self._with_words(table).in_each_fold, table)[0]

    def previewed_rows(self, source: Table) -> Ints:
        """For each row of the preview, its place in the table as read."""
        prepared = self.prepare(source)
        pipeline, filters = (
            Pipeline(prepared.table, prepared.rows),
            prepared.preparation.in_each_fold,
        )
        if any(each.drops_rows for each in filters) and not class_problem(prepared.table):
            pipeline.run(filters)
        return pipeline.rows

    def _with_words(self, table: Table) -> "Preparation":
        """If a prepared table has nothing but free text to learn from, its words are used."""
        if table.inputs or any(isinstance(each, Words) for each in self.filters):
            return self
        names = [table.attributes[index].name for index in free_text(table)]
        wanted = tuple(name for name in names if self.in_use.get(name) is not False)
        if not wanted:
            return self
        return self.changed(filters=(*self.once, Words(names=wanted), *self.in_each_fold))

    def _with_lab_values(self, source: Table, table: Table) -> "Preparation":
        """Ticked lab values become numbers, and not hundreds of labels. The filter takes the
        place of the tick, so that removing it leaves the column unused again."""
        ticked = {each.name for each in self._text_as_labels(source) if self.finds_leaks}
        inputs = (table.attributes[index] for index in table.inputs)
        names = [
            each.name
            for each in inputs
            if each.name in ticked and holds_lab_values(replace(each, kind=Kind.TEXT))
        ]
        if not names:
            return self
        in_use = {name: is_on for name, is_on in self.in_use.items() if name not in names}
        return self.changed(in_use=in_use).adding_early(*(LabValues(name=name) for name in names))

    def prepare(self, source: Table) -> Prepared:
        """Give the attributes their roles, and run the filters that run once."""
        asked, prepared = _prepared.get(source, (None, None))
        if prepared is None or self not in (asked, prepared.preparation):
            prepared = self._prepare_in_order(source)
            with_labs = prepared.preparation._with_lab_values(source, prepared.table)
            if with_labs != prepared.preparation:
                prepared = with_labs._prepare_in_order(source)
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
        return self.intake(source, needs_class).read(path, progress, options)

    def intake(self, source: Table, needs_class: bool = False) -> Intake:
        """How new files are read and prepared. Only a test file `needs_class`."""
        prepared = self.prepare(source)
        table, target = prepared.table, prepared.table.class_attribute.name
        needed = {table.attributes[index].name for index in table.inputs}
        for each in prepared.preparation.filters:
            if isinstance(each, Words):
                needed |= {table.attributes[index].name for index in each.columns(table)}
        texts = {each.name for each in table.attributes if each.kind is Kind.TEXT}
        for each in prepared.preparation.in_each_fold:
            if isinstance(each, ChangeType | LabValues) and each.name in texts:  # now in use
                needed.add(each.name)
        if needs_class:
            needed.add(target)
        needed = prepared.lineage.with_sources(needed)
        source = edited(source, self.edits)  # whose labels are those that the steps know
        template = template_for_new_files(source, prepared.preparation.filters)
        unread_names = prepared.lineage.with_sources([target]) - needed
        unread = tuple(each for each in source.attributes if each.name in unread_names)
        return Intake(template, tuple(sorted(needed)), target, unread, prepared.steps)

    def joining_copies(self, table: Table) -> Table:
        """The table with any padded copies kept together, unless the user has turned that off."""
        return with_copies_together(table) if self.finds_leaks and self.group != "" else table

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
        self._check_formulas(source)
        pipeline = self._start(source)

        def stop_leaks() -> None:
            may_group = self.group is None and not source.reading.is_ungrouped
            by_name_only = not self.finds_leaks
            pipeline.take_roles(without_leaks(pipeline.table, may_group, self.in_use, by_name_only))

        def label_class_early() -> None:
            if not any(map(_needs_numbers, self.once)):
                pipeline.run(_class_as_labels(pipeline.table))

        pipeline.run(self._text_as_labels(source))
        label_class_early()
        stop_leaks()  # before a filter can remove the ID
        for each in by_way_of_text(self.once):
            pipeline.run([each])
            if isinstance(each, Formula) and each.name == self.class_name:
                pipeline.take_class(each.name)
                label_class_early()
            if isinstance(each, Formula) and each.name == self.group:
                pipeline.take_group(each.name)
        if self.once:
            pipeline.run(_class_as_labels(pipeline.table))
            stop_leaks()  # filters make new columns and classes
        # Last, since a new type must not bring them back.
        unticked = [self.in_use.get(each.name) is False for each in pipeline.table.attributes]
        table = LeftOut(tuple(np.flatnonzero(unticked).tolist())).apply(pipeline.table)
        pipeline.take_roles(pipeline.lineage.guarding_class(table, self.in_use))
        table = self.joining_copies(pipeline.table)
        return Prepared(self, table, tuple(pipeline.steps), pipeline.rows, pipeline.lineage)

    def _check_formulas(self, source: Table) -> None:
        """Roles go by name, so no name may come back once its column has been removed."""
        if any(isinstance(each, Formula) for each in self.in_each_fold):
            raise InputError("Put each formula before the filters that learn from data.")
        names = {each.name for each in source.attributes}
        for each in self.once:
            if isinstance(each, Formula):
                if each.name in names:
                    raise InputError(f"The name {quoted(each.name)} is taken. Choose another.")
                names.add(each.name)

    def _start(self, source: Table) -> Pipeline:
        """The edited table, with the roles of all but the columns that formulas will make."""
        made = self._formula_names
        class_name = None if self.class_name in made else self.class_name
        group = "" if self.group in made else self.group
        in_use = {name: is_on for name, is_on in self.in_use.items() if name not in made}
        table = edited(source, self.edits)
        pipeline = Pipeline(table, remaining_rows(source, self.edits))
        pipeline.take_roles(with_roles(table, class_name, group, in_use))
        if self.class_name in made:
            pipeline.await_class()
        return pipeline

    def _text_as_labels(self, source: Table) -> tuple[ChangeType, ...]:
        """Text that is ticked for use becomes labels, unless a filter gives it a type."""
        typed = {each.name for each in self.filters if isinstance(each, ChangeType | LabValues)}
        typed |= self._formula_names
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
