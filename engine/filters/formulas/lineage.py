"""Which columns each formula is worked out from, and so which would give the class away."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files.notes import listed, quoted
from fitbench.engine.data.table import Table
from fitbench.engine.filters.base import with_use
from fitbench.engine.filters.formulas.column import FormulaColumn


@dataclass(frozen=True)
class Lineage:
    """For each formula column, all the columns that it reads, itself or through other formulas."""

    sources: Mapping[str, frozenset[str]] = field(default_factory=dict)

    def adding(self, column: FormulaColumn) -> "Lineage":
        """With one more formula."""
        read = frozenset(self.with_sources(column.formula.columns))
        return Lineage({**self.sources, column.attribute.name: read})

    def with_sources(self, names: Iterable[str]) -> set[str]:
        """These columns, and all that they are worked out from."""
        return {each for name in names for each in (name, *self.sources.get(name, ()))}

    def guarding_class(self, table: Table, in_use: Mapping[str, bool]) -> Table:
        """The table without the inputs that a formula ties to the class.

        One that is worked out from the class is never an input. One that only shares a source
        with a formula class is an input if the user has ticked it.
        """
        target = table.class_attribute.name
        class_sources = self.sources.get(target, frozenset())
        readers, relatives, ticked = list[str](), list[str](), list[str]()
        for index in table.inputs:
            name = table.attributes[index].name
            if target in self.sources.get(name, ()):
                if in_use.get(name):
                    raise InputError(
                        f"{quoted(name)} is worked out from the class, {quoted(target)}, so it "
                        "cannot be ticked: it would give the class away."
                    )
                readers.append(name)
            elif class_sources & self.with_sources([name]):
                (ticked if in_use.get(name) else relatives).append(name)
        shared = f"The class, {quoted(target)}, is worked out from the same cells as"
        notes = []
        if readers:
            notes.append(
                f"Worked out from the class, and so never learned from: {listed(readers)}."
            )
        if relatives:
            notes.append(f"{shared} {listed(relatives)}: left out of learning, unless ticked.")
        if ticked:
            notes.append(f"{shared} {listed(ticked)}: ticked, which may give the class away.")
        if not notes:
            return table
        table = with_use(table, dict.fromkeys(map(table.index_of, readers + relatives), False))
        return replace(table, notes=(*notes, *table.notes))
