"""How the rows of a test or prediction file become rows that a model can take."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from fitbench.engine.core.progress import Progress, silent
from fitbench.engine.core.stored import stored
from fitbench.engine.data.cells import take_columns
from fitbench.engine.data.files import ReadOptions, read_like
from fitbench.engine.data.table import Attribute, Table
from fitbench.engine.filters.base import FittedFilter, apply_all, with_columns


@stored("intake")
@dataclass(frozen=True, eq=False)
class Intake:
    """What a new file is read like and matched to, and the filters that it then passes through."""

    template: Table  # the training file's columns
    needed: tuple[str, ...]  # the columns that the file must have, and those that formulas make
    class_name: str
    unread: tuple[Attribute, ...]  # the class or its sources, which may hold a placeholder
    steps: tuple[FittedFilter, ...]

    @property
    def needed_columns(self) -> list[Attribute]:
        """Those that a new file must have, in the training file's order."""
        needed = set(self.needed)
        return [each for each in self.template.attributes if each.name in needed]

    def read(
        self, path: Path, progress: Progress = silent, options: ReadOptions | None = None
    ) -> tuple[Table, Table]:
        """The file as read, and as prepared. Every row is kept."""
        template = self.template
        new = read_like(path, template, set(self.needed), self.class_name, progress, options)
        if any(each.name == self.class_name for each in template.attributes):
            new = replace(new, class_index=new.index_of(self.class_name))
        return new, apply_all(self.steps, self.before_steps(new))

    def before_steps(self, new: Table) -> Table:
        """A matched file without its further columns, and with the unread ones blank."""
        width = len(self.template.attributes)
        values = take_columns(new.values, range(width))
        known = replace(new, attributes=new.attributes[:width], values=values)
        if not self.unread:
            return known
        blank = np.full(len(new), np.nan)
        blanked = {self.template.index_of(each.name): (each, blank) for each in self.unread}
        return with_columns(known, blanked)

    def empty_table(self) -> Table:
        """A table of no rows, as the first step takes it."""
        return self.before_steps(self.template.take(np.empty(0, np.intp)))
