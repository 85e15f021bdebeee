"""What the rows of a header say: the names, and in Orange's files their types and roles."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from fitbench.engine.data.files.stated_roles import StatedRoles
from fitbench.engine.data.table import Kind

Row = Sequence[str]

_SURVEY_MARK = re.compile(r'(Open-Ended )?Response|\{"ImportId":.*')
_UNIT = re.compile(r"[\[(].*[\])]|%|°.|[mkcµ]?[gml](/\w+)?|mmHg|years|units?")
_ORANGE_TYPES = {
    **dict.fromkeys(("d", "discrete"), Kind.NOMINAL),
    **dict.fromkeys(("s", "string", "text"), Kind.TEXT),
    **dict.fromkeys(("c", "continuous", "t", "time", "basket"), None),  # the cells show these
}
_ORANGE_CLASS = {"class", "c"}
_ORANGE_UNUSED = {"meta", "m", "ignore", "i", "weight", "w"}
_ORANGE_PREFIX = re.compile(r"([cmi][CDST]?|[CDST][cmi]?)#(.+)")


def is_survey_row(row: Row) -> bool:
    """Whether it is one that SurveyMonkey or Qualtrics puts below the names."""
    return any(_SURVEY_MARK.fullmatch(cell) for cell in row)


def has_units(row: Row) -> bool:
    """Whether some cell is a unit, such as `kg` or `(years)`."""
    return any(_UNIT.fullmatch(cell) for cell in row)


def is_units_or_rule(row: Row) -> bool:
    """Whether it has nothing but units and dashes."""
    return all(_UNIT.fullmatch(cell) or not cell.strip("-–—=:") for cell in row)


def is_orange_types(row: Row) -> bool:
    """Whether each cell is one of Orange's types, or a list of labels with spaces between."""
    return any(row) and all(cell in _ORANGE_TYPES or " " in cell or not cell for cell in row)


def is_orange_roles(row: Row) -> bool:
    """Whether the row holds Orange's roles. One of nothing but letters could as well be data."""
    words = [word for cell in row for word in cell.split() if "=" not in word]
    is_plain = not all(row) or any(len(word) > 1 for word in words)
    return bool(words) and is_plain and set(words) <= _ORANGE_CLASS | _ORANGE_UNUSED


def names_in(rows: Sequence[Row]) -> list[str]:
    """The first row's names. Under a heading that spans columns, the next row tells them apart."""
    names = list(rows[0])
    if len(rows) == 1 or (len(rows) > 2 and is_orange_roles(rows[2])):
        return names
    below = ["" if _SURVEY_MARK.fullmatch(cell) else cell for cell in names_in(rows[1:])]
    pairs = list(zip_longest(names, below, fillvalue=""))
    if not any(lower and not upper for upper, lower in pairs) and len(set(names)) == len(names):
        return names
    headings, heading = [], ""
    for upper, lower in pairs:
        heading = upper or (heading if lower else "")
        headings.append(heading)
    names = []
    for heading, (_, lower) in zip(headings, pairs, strict=True):
        is_repeated = bool(lower) and below.count(lower) > 1
        if all(below) and len(below) >= len(pairs) and not is_repeated and not rows[0][0]:
            names.append(lower)  # the lower row names every column, and this one clearly
        elif not heading or headings.count(heading) > 1 or (is_repeated and not rows[0][0]):
            names.append(f"{heading} {lower}".strip())
        else:
            names.append(heading)
    return names


def orange_declarations(
    names: list[str], rows: Sequence[Row], roles: StatedRoles
) -> tuple[list[str], dict[str, Kind]]:
    """The names without Orange's prefixes, and the types stated. Adds the roles to `roles`.

    Orange states them in two `rows` below the names, or in prefixes, as in `cD#species`.
    """
    has_roles = bool(rows) and is_orange_roles(rows[-1])
    has_types = bool(rows) and is_orange_types(rows[0])
    has_types = has_types and (has_roles or all(cell in _ORANGE_TYPES for cell in rows[0]))
    types = rows[0] if has_types else ()
    flags = rows[-1] if has_roles else ()
    plain_names, kinds = [], {}
    for name, stated, flag in zip_longest(names, types, flags, fillvalue=""):
        words = set(flag.split())
        prefixed = _ORANGE_PREFIX.fullmatch(name)
        if prefixed:
            words, name = set(prefixed[1]), prefixed[2]
            stated = "".join(filter(str.isupper, prefixed[1])).lower()
        plain_names.append(name)
        kind = Kind.NOMINAL if " " in stated else _ORANGE_TYPES.get(stated)
        if kind:
            kinds[name] = kind
        if words & _ORANGE_CLASS and roles.class_name is None:
            roles.class_name = name
        elif words & (_ORANGE_UNUSED | _ORANGE_CLASS):  # a second class would give the first away
            roles.left_out.append(name)
    return plain_names[: len(names)], kinds
