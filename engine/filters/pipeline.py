"""A table on its way through the filters."""

from collections.abc import Iterable
from dataclasses import replace

from fitbench.engine.core.arrays import Ints
from fitbench.engine.data.table import Attribute, Table
from fitbench.engine.filters.base import Filter, FittedFilter
from fitbench.engine.filters.columns import Remove
from fitbench.engine.filters.formulas.column import FormulaColumn
from fitbench.engine.filters.formulas.lineage import Lineage
from fitbench.engine.filters.formulas.terms import MISSING
from fitbench.engine.filters.roles import Roles, with_roles
from fitbench.engine.filters.rows import RowFilter

_STAND_IN = "(the class to come)"


class Pipeline:
    """It keeps track of where each row came from, and of what a new file must pass through."""

    def __init__(self, table: Table, rows: Ints) -> None:
        self.table = table
        self.rows = rows  # each one's place in the table as read
        self.steps: list[FittedFilter] = []
        self.lineage = Lineage()

    def run(self, filters: Iterable[Filter]) -> None:
        """Fit and apply each filter in turn."""
        for each in filters:
            if isinstance(each, RowFilter):
                kept = each.kept_rows(self.table)
                self.table, self.rows = self.table.take(kept), self.rows[kept]
                continue
            self.table, fitted = each.fit_apply(self.table)
            if fitted is not None:
                self.steps.append(fitted)
            if isinstance(fitted, FormulaColumn):
                self.lineage = self.lineage.adding(fitted)

    def take_roles(self, table: Table) -> None:
        """Go on with the same table under other roles, which new files are given too."""
        self.table = table
        self.steps.append(Roles.of(table))

    def await_class(self) -> None:
        """Let an empty column stand in for a class that a formula has yet to make. Otherwise the
        filters before that formula would treat the file's own class as the class."""
        stand_in = FormulaColumn(Attribute(_STAND_IN), MISSING)
        self.steps.append(stand_in)
        table = stand_in.apply(self.table)
        self.take_roles(replace(table, class_index=table.index_of(_STAND_IN)))

    def take_class(self, name: str) -> None:
        """Put the awaited class in its stand-in's place."""
        self.take_roles(replace(self.table, class_index=self.table.index_of(name)))
        self.run([Remove(names=(_STAND_IN,))])

    def take_group(self, name: str) -> None:
        """Group the rows by a column that a formula has made."""
        table = self.table
        self.take_roles(with_roles(table, table.class_attribute.name, name, {}))
