"""The check for measurements that a few values such as <0.5 keep from being numbers."""

from collections.abc import Iterator

from fitbench.engine.checks.finding import Finding
from fitbench.engine.data.files.notes import listed
from fitbench.engine.data.table import Kind, Table
from fitbench.engine.filters.columns import ChangeType
from fitbench.engine.filters.lab_values import LabValues, holds_lab_values, stray_labels
from fitbench.engine.filters.preparation import Preparation


def lab_findings(table: Table, preparation: Preparation) -> Iterator[Finding]:
    """One finding for all such columns that go unused, and one for those used as labels."""
    decided = {each.name for each in preparation.filters if isinstance(each, ChangeType)}
    decided |= {name for name, is_on in preparation.in_use.items() if not is_on}
    found = [
        each
        for index, each in enumerate(table.attributes)
        if index not in (table.class_index, table.group_index)
        and each.name not in decided
        and holds_lab_values(each)
    ]
    unused = [each for each in found if each.kind is Kind.TEXT]
    as_labels = [each for each in found if each.is_nominal and each.in_use]
    for fault, attributes in ("Not used", unused), ("Used as labels", as_labels):
        if not attributes:
            continue
        names, strays = [each.name for each in attributes], stray_labels(attributes[0])
        reason = (
            f"values such as {listed(strays[:2])} are no numbers"
            if strays
            else "it was read as text"
        )
        mended = preparation.adding_early(*(LabValues(name=name) for name in names))
        yield Finding(f"{fault}: {listed(names, 4)}, since {reason}.", "Read as numbers", mended)
