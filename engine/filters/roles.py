"""What each attribute is for: the class, the groups, an input, or nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.stored import stored
from fitbench.engine.data.files.notes import quoted
from fitbench.engine.data.files.roles import looks_like_id
from fitbench.engine.data.table import Table
from fitbench.engine.filters.base import FittedFilter, with_use
from fitbench.engine.filters.giveaways import filled_afterwards
from fitbench.engine.filters.identifiers import distinct_count, find_identifiers
from fitbench.engine.filters.words import free_text


@stored("roles")
@dataclass(frozen=True)
class Roles(FittedFilter):
    """Gives a new file's attributes the roles that they have in training."""

    class_index: int
    group_index: int | None
    in_use: tuple[bool, ...]

    @classmethod
    def of(cls, table: Table) -> "Roles":
        """As this table has them."""
        in_use = tuple(each.in_use for each in table.attributes)
        return cls(table.class_index, table.group_index, in_use)

    def apply(self, table: Table) -> Table:
        table = with_use(table, dict(enumerate(self.in_use)))
        return replace(table, class_index=self.class_index, group_index=self.group_index)


def with_roles(
    source: Table, class_name: str | None, group: str | None, in_use: Mapping[str, bool]
) -> Table:
    """The table with the user's choices. None is the file's own; a group of "" is no groups."""
    table = with_use(source, {source.index_of(name): is_on for name, is_on in in_use.items()})
    class_index = source.index_of(class_name) if class_name else source.class_index
    group_index = source.index_of(group) if group else None
    if group_index == class_index:
        raise InputError("The class cannot also group the rows. Choose another attribute.")
    if group is None and source.group_index is not None and source.group_index != class_index:
        is_input = in_use.get(source.attributes[source.group_index].name)
        group_index = None if is_input else source.group_index
    table = replace(table, class_index=class_index, group_index=group_index)
    former = table.attributes[source.class_index]
    if class_index != source.class_index and not former.in_use and former.name not in in_use:
        note = f"“{former.name}” is like an ID, so it is left out of learning; tick it to use it."
        return _noting(table, note)
    return table


def without_leaks(
    table: Table, may_group: bool, in_use: Mapping[str, bool], by_name_only: bool = False
) -> Table:
    """The table grouped by its ID, and with its IDs and give-away columns out of use.

    What the user has ticked stays in use, and so does what an ARFF file declares.
    """
    is_declared = table.reading.is_declared
    inputs = set(table.inputs)
    undecided = [
        index
        for index, each in enumerate(table.attributes)
        if index != table.class_index
        and not in_use.get(each.name)
        and not (is_declared and index in inputs)
    ]
    if by_name_only:
        named = (at for at in undecided if looks_like_id(table.attributes[at].name))
        undecided = [index for index in named if index not in inputs]
    late = filled_afterwards(table, [index for index in undecided if index in inputs])
    no_ids = {*late, *free_text(table)}
    found = find_identifiers(table, [index for index in undecided if index not in no_ids])
    for index in late:
        table = _left_out(table, index, "is filled in for some classes only, which gives them away")
    for index in found.unnamed:
        if index in inputs:
            table = _left_out(table, index, "acts as an ID: rows that share a value share a class")
    if found.group is None or table.group_index is not None or not may_group:
        return table
    name = quoted(table.attributes[found.group].name)
    count = distinct_count(table.values[:, found.group])
    note = (
        f"Values of {name} repeat, so each of its {count:,} groups stays on one side of every "
        "split. Change that under “Group by” (--group)."
    )
    return _noting(replace(table, group_index=found.group), note)


def _left_out(table: Table, index: int, reason: str) -> Table:
    name = quoted(table.attributes[index].name)
    note = f"{name} {reason}. It is left out of learning; tick it in Preprocess to use it (--use)."
    return _noting(with_use(table, {index: False}), note)


def _noting(table: Table, note: str) -> Table:
    return replace(table, notes=(*table.notes, note))
