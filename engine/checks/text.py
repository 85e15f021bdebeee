"""The check for free text that goes unused beside other inputs."""

from collections.abc import Iterator

from fitbench.engine.checks.finding import Finding
from fitbench.engine.data.files.notes import listed
from fitbench.engine.data.table import Table
from fitbench.engine.filters.preparation import Preparation
from fitbench.engine.filters.words import Words, free_text


def text_findings(table: Table, preparation: Preparation) -> Iterator[Finding]:
    """One finding for all the prose that no filter reads, and that the user has not unticked."""
    splitters = [each for each in preparation.filters if isinstance(each, Words)]
    if any(not each.names for each in splitters):
        return
    decided = {name for each in splitters for name in each.names} | set(preparation.in_use)
    columns = (table.attributes[index] for index in free_text(table))
    names = [each.name for each in columns if each.name not in decided]
    if names:
        filters = (*preparation.once, Words(names=tuple(names)), *preparation.in_each_fold)
        text = f"Free text that is not used: {listed(names, 4)}."
        yield Finding(text, "Use its words", preparation.changed(filters=filters))
