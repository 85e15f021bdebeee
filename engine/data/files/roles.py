"""What columns are called, and which of them are not there to be learned from."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.files.notes import Notes, quoted
from fitbench.engine.data.table import Table

SYNTHETIC_MARK = "fitbench_synthetic"
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|#")
_ID_WORDS = {"id", "uuid", "guid", "identifier", "mrn", "ssn"}
_ID_NAMES = re.compile(
    r"(row|record|case|patient|subject|sample|serial|customer|account|participant|user)"
    r"(id|no|nr|num|number|#)|rownames?|indexlevel|unnamed|patient|participant"
)


def looks_like_id(name: str) -> bool:
    """True for `id`, `PatientID` and `case no`, but not for `acid` or `has_id`."""
    words = [word.lower() for word in _WORDS.findall(name)]
    if re.fullmatch(r"unnamed (?!1$)\d+", name):  # only a first column with no name is an index
        return False
    if not words or words[0] in ("has", "is"):
        return False
    return bool({words[0], words[-1]} & _ID_WORDS or _ID_NAMES.fullmatch("".join(words)))


def counts_rows(values: Floats) -> bool:
    """From 0 or 1 upward, in steps of one but for the odd row that was deleted."""
    if len(values) < 3 or values[0] not in (0, 1) or not values[-1] >= len(values) - 1:
        return False
    steps = np.diff(values)
    return bool(steps.min() >= 1 and (steps == 1).mean() >= 0.9)


def distinct_names(names: Sequence[str], notes: Notes) -> list[str]:
    """The names, with a number after each that repeats an earlier one."""
    taken = set(names)
    given: dict[str, None] = {}
    for name in names:
        new, number = name, 1
        while new in given or (new != name and new in taken):
            number += 1
            new = f"{name} ({number})"
        if new != name:
            notes.add(f"Another column is also called {quoted(name)}: renamed to {quoted(new)}")
        given[new] = None
    return list(given)


def without_synthetic_rows(table: Table, notes: Notes) -> Table:
    """Rows made by resampling would leak into the test folds, so they are never read back."""
    names = [attribute.name for attribute in table.attributes]
    if SYNTHETIC_MARK not in names or len(names) == 1:
        return table
    index = names.index(SYNTHETIC_MARK)
    yes = [code for code, label in enumerate(table.attributes[index].labels) if label == "yes"]
    real = ~np.isin(table.values[:, index], yes)
    notes.add(
        f"Set aside {int((~real).sum()):,} synthetic rows and the column {quoted(SYNTHETIC_MARK)} "
        "that marks them: testing on them would flatter a model"
    )
    class_index = table.class_index - (table.class_index > index)
    return replace(
        table,
        attributes=table.attributes[:index] + table.attributes[index + 1 :],
        values=np.asfortranarray(np.delete(table.values[real], index, axis=1)),
        weights=table.weights[real],
        class_index=min(class_index, len(names) - 2),
    )


def grouped(table: Table) -> Table:
    """An ID whose values repeat keeps its rows together, so that no case is tested on itself."""
    sizes = {}
    for index, attribute in enumerate(table.attributes):
        if not attribute.in_use and looks_like_id(attribute.name) and index != table.class_index:
            known = table.values[:, index][~np.isnan(table.values[:, index])]
            if 1 < (distinct := len(np.unique(known))) < len(known):
                sizes[index] = distinct
    if not sizes:
        return table
    # Coarser groups hold the finer ones, as patients do visits; too few could not fill the folds.
    enough = [index for index, size in sizes.items() if size >= 10]
    index = min(enough, key=sizes.__getitem__) if enough else max(sizes, key=sizes.__getitem__)
    note = (
        f"Values of {quoted(table.attributes[index].name)} repeat, so each of its {sizes[index]:,} "
        "groups stays on one side of every split. Change that under “Group by”."
    )
    return replace(table, group_index=index, notes=(*table.notes, note))
