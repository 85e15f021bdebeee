"""The block that lists an ensemble's members, so that each can be looked at."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fitbench.engine.core.blocks import Block
from fitbench.engine.core.grid import Grid
from fitbench.engine.core.numbers import counted
from fitbench.engine.core.stored import stored
from fitbench.engine.learners.model import Description, Model
from fitbench.engine.learners.tree.structure import Tree

_MOST_CHARACTERS = 12_000  # of the members' own descriptions, in a report


@stored("members")
@dataclass(frozen=True, eq=False)
class Members(Block):
    """A table with a row for each of several models, and each model's own description."""

    title: str
    caption: str  # how the members' answers are combined
    table: Grid  # its first column names the member
    descriptions: tuple[Description, ...]  # one for each row

    @classmethod
    def of(
        cls, caption: str, models: Sequence[Model], columns: Mapping[str, Sequence[str]]
    ) -> "Members":
        """With these columns, by heading. Where every member is a tree, its size is added."""
        descriptions = tuple(model.describe() for model in models)
        trees = list(filter(None, (each.find(Tree) for each in descriptions)))
        if len(trees) == len(models):
            columns = {**columns, "Nodes": [f"{tree.size:,}" for tree in trees]}
        table = Grid("Members", tuple(columns), tuple(zip(*columns.values(), strict=True)))
        return cls("Members", caption, table, descriptions)

    def validate(self) -> None:
        """Raise ValueError unless each row has its description."""
        if len(self.table.rows) != len(self.descriptions):
            raise ValueError("the rows and the members differ in number")

    def heading(self, member: int) -> str:
        """What the member at this place, from 0, is called."""
        name = self.table.rows[member][0]
        return f"{self.table.header[0]} {name}" if name.isdecimal() else name

    def text_of(self, member: int, most_lines: int | None = None) -> str:
        """The description of the member at this place."""
        description = self.descriptions[member]
        blocks = [block.as_text(most_lines) for block in description.blocks]
        return "\n\n".join([*blocks, *description.remarks])

    def as_text(self, most_lines: int | None = None) -> str:
        """The table, and then as many of the members as are short enough to read."""
        parts = [textwrap.fill(self.caption, 88), self.table.as_text()]
        room = _MOST_CHARACTERS
        for member in range(len(self.descriptions)):
            text = self.text_of(member, most_lines)
            room -= len(text)
            if room < 0:
                rest = counted(len(self.descriptions) - member, "member")
                parts.append(f"Too long to print: {rest}, which the window shows in Classify.")
                break
            parts.append(f"--- {self.heading(member)} ---\n{text}")
        return "\n\n".join(parts)


def numbers_to(count: int) -> tuple[str, ...]:
    """The first column, for members that have no names."""
    return tuple(str(number) for number in range(1, count + 1))
