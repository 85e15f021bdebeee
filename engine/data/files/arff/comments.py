"""The comments, ignored by Weka, in which an ARFF file keeps the roles of its attributes."""

import re
from collections.abc import Iterator

import numpy as np

from fitbench.engine.data.files.arff.words import as_word, unquoted, words_of
from fitbench.engine.data.files.notes import Notes
from fitbench.engine.data.files.roles import FEWEST_GROUPS, looks_like_id
from fitbench.engine.data.files.stated_roles import StatedRoles
from fitbench.engine.data.table import Kind, Table

_ROLE = re.compile(r"\s*%\s*fitbench\s+(class|group|left-out|no-groups)\b:?(.*)", re.IGNORECASE)


def role_comments(table: Table) -> Iterator[str]:
    """A line for each role that reading the declarations alone would not give."""
    if table.class_index != len(table.attributes) - 1:
        yield f"% fitbench class: {as_word(table.class_attribute.name)}"
    if table.group_index is not None:
        yield f"% fitbench group: {as_word(table.attributes[table.group_index].name)}"
    elif _has_unused_id(table):
        yield "% fitbench no-groups"
    for attribute in table.attributes:
        if not attribute.in_use and attribute.kind is not Kind.TEXT:
            yield f"% fitbench left-out: {as_word(attribute.name)}"


def _has_unused_id(table: Table) -> bool:
    """Whether a column that is out of use might be taken to group the rows."""
    for index, attribute in enumerate(table.attributes):
        if not attribute.in_use and index != table.class_index:
            known = table.values[:, index][~np.isnan(table.values[:, index])]
            fewest = 2 if looks_like_id(attribute.name) else FEWEST_GROUPS
            if fewest <= len(np.unique(known)) < len(known):
                return True
    return False


def read_role_comment(text: str, line: int, roles: StatedRoles, notes: Notes) -> None:
    """Add to `roles` what this line states, if it is one of our comments."""
    found = _ROLE.match(text)
    if not found:
        return
    role = found[1].lower()
    if role == "no-groups":
        roles.is_ungrouped = True
        return
    try:
        names = [unquoted(word) for word in words_of(found[2])]
    except ValueError:
        names = []
    if not names:
        notes.add("Ignored a comment that should name an attribute", [line])
    elif role == "class":
        roles.class_name = " ".join(names)
    elif role == "group":
        roles.group = " ".join(names)
    else:
        roles.left_out += names
