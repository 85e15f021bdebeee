"""What each attribute is for: the class, the groups, an input, or nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.stored import stored
from fitbench.engine.data.files.roles import grouped
from fitbench.engine.data.table import Table
from fitbench.engine.filters.base import FittedFilter, with_use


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
        table = replace(table, notes=(*table.notes, note))
        return grouped(table) if group is None and group_index is None else table
    return table
