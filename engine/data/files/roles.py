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
_PERSON = re.compile(
    r"(patient|subject|subj|participant|person|respondent|individual|volunteer)"
    r"(id|no|nr|nbr|num|number|code|key|#)?|pid|mrn|ssn|nhs(no|number)"
)
FEWEST_GROUPS = 10  # fewer cannot fill the usual folds
_ROWS_PER_CATEGORY = 5


def names_a_person(name: str) -> bool:
    """True for `Subject`, `PID` and `patient_nbr`, but not for `patient_age`."""
    return bool(_PERSON.fullmatch("".join(_WORDS.findall(name)).lower()))


def is_few_valued_code(name: str, values: Floats) -> bool:
    """Whether a column named like an ID is a category, as `gender_id` is."""
    known = values[~np.isnan(values)]
    distinct = len(np.unique(known))
    is_few = 1 < distinct < FEWEST_GROUPS and len(known) >= _ROWS_PER_CATEGORY * distinct
    return is_few and not names_a_person(name)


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
