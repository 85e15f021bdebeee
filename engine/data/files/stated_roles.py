"""What a file itself says about its class, its groups and the columns to leave out."""

from dataclasses import dataclass, field, replace

from fitbench.engine.data.files.matching import positions
from fitbench.engine.data.files.notes import Notes, listed, quoted
from fitbench.engine.data.table import Table


@dataclass
class StatedRoles:
    """Roles by column name. Whatever is unset is worked out from the data."""

    class_name: str | None = None
    group: str | None = None
    is_ungrouped: bool = False  # the user turned down the groups that would be found
    left_out: list[str] = field(default_factory=list)

    def applied_to(self, table: Table, notes: Notes) -> Table:
        """The table with these roles. A name that it lacks is noted and passed over."""
        stated = [
            name for name in (self.class_name, self.group, *self.left_out) if name is not None
        ]
        names = [attribute.name for attribute in table.attributes]
        found = zip(stated, positions(stated, names), strict=True)
        places: dict[str | None, int] = {name: at for name, at in found if at is not None}
        lacking = [name for name in stated if name not in places]
        if lacking:
            notes.add(f"The file gives a role to {listed(lacking)}, but has no such column")

        class_index = places.get(self.class_name, table.class_index)
        if class_index != table.class_index:
            notes.add(f"The class is {quoted(names[class_index])}, as the file says")
        group_index = places.get(self.group)
        if group_index == class_index:
            group_index = None
        if group_index is not None:
            notes.add(f"{quoted(names[group_index])} groups the rows, as the file says")
        attributes = list(table.attributes)
        unused = [places[name] for name in self.left_out if name in places]
        for index in unused:
            attributes[index] = replace(attributes[index], in_use=False)
        shown = [names[index] for index in unused if index not in (class_index, group_index)]
        if shown:
            notes.add(f"Left out of learning, as the file says: {listed(shown)}")
        return replace(
            table, attributes=tuple(attributes), class_index=class_index, group_index=group_index
        )
