"""Checks for leaks that are still open: in an ARFF file, or by the user's own choice."""

from collections.abc import Iterator

from fitbench.engine.checks.finding import Finding, leaving_out
from fitbench.engine.core.numbers import counted
from fitbench.engine.data.files.notes import listed, quoted
from fitbench.engine.data.table import Table
from fitbench.engine.filters.copies import Repeats
from fitbench.engine.filters.giveaways import filled_afterwards
from fitbench.engine.filters.identifiers import Identifiers, find_identifiers
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.filters.rows import RemoveDuplicates, first_of_duplicates


def column_leaks(table: Table, preparation: Preparation) -> Iterator[tuple[list[str], Finding]]:
    """IDs of repeated people and columns filled in afterwards, each with the columns named."""
    late = filled_afterwards(table, table.inputs)
    if late:
        names = [table.attributes[index].name for index in late]
        text = f"Filled in for some classes only, which gives them away: {listed(names, 4)}."
        yield names, Finding(text, "Leave out", leaving_out(preparation, names))
    found = Identifiers()
    if table.group_index is None:
        found = find_identifiers(table, [index for index in table.inputs if index not in late])
    if found.group is not None:
        group = table.attributes[found.group].name
        names = [table.attributes[index].name for index in found.unnamed]
        text = (
            f"{quoted(group)} acts as an ID: rows that share a value share a class, so a model "
            "can score by recognising them."
        )
        mended = leaving_out(preparation, names).changed(group=group)
        yield names, Finding(text, "Group by it", mended)


def copy_findings(table: Table, preparation: Preparation) -> Iterator[Finding]:
    """Rows that repeat far more often than chance would have it."""
    repeats = Repeats.of(table)
    if not repeats.are_copies:
        return
    if repeats.is_padded and table.families is None:
        text = f"{repeats.count:,} rows are copies of others, and fall on both sides of a split."
        mended = preparation.changed(group=None, finds_leaks=True)
        yield Finding(text, "Keep them together", mended)
    count = repeats.count
    if table.group_index is not None:  # two people may well have the same values
        count = len(table) - len(first_of_duplicates(table))
    if count:
        rows = counted(count, "row repeats", "rows repeat")
        effect = "can flatter a model" if table.families is None else "then counts twice"
        text = f"{rows} an earlier one, which {effect}."
        yield Finding(text, "Remove duplicates", preparation.adding_early(RemoveDuplicates()))
