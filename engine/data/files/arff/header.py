"""The declarations above an ARFF file's rows."""

import io
import re

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.files import limits
from fitbench.engine.data.files.arff.comments import read_role_comment
from fitbench.engine.data.files.arff.fields import Field
from fitbench.engine.data.files.arff.words import unquoted, words_of
from fitbench.engine.data.files.dates import ISO_PATTERN
from fitbench.engine.data.files.matching import positions
from fitbench.engine.data.files.notes import Notes, quoted
from fitbench.engine.data.files.roles import distinct_names
from fitbench.engine.data.files.stated_roles import StatedRoles
from fitbench.engine.data.table import Kind


def read_header(data: bytes, roles: StatedRoles, notes: Notes) -> tuple[list[Field], int]:
    """The attributes, and the offset at which the rows start. Fills in `roles`."""
    fields: list[Field] = []
    stream = io.BytesIO(data)
    for line, text in enumerate(stream, 1):
        words = words_of(text.decode())
        if not words:
            read_role_comment(text.decode(), line, roles, notes)
            continue
        keyword = words[0].lower()
        if keyword == "@data" and fields:
            names = distinct_names([field.name for field in fields], notes)
            for field, name in zip(fields, names, strict=True):
                field.name = name
            return fields, stream.tell() - len(text) + text.lower().index(b"@data") + len("@data")
        if keyword == "@attribute":
            try:
                fields.append(_declared(words[1:], line, notes))
            except (ValueError, InputError) as problem:
                raise InputError(f"On line {line}, {problem}") from None
            limits.check_shape(0, len(fields))
        elif keyword in ("@input", "@inputs", "@output", "@outputs"):
            _read_keel_roles(words, fields, roles)
        elif keyword != "@relation":
            raise InputError(
                f"On line {line}, {quoted(words[0])} stands where ARFF has @attribute"
                f"{' or @data' if fields else ''}. Correct the line, or start it with %."
            )
    raise InputError("It has no @data line, so it may have been cut short. Get a whole copy.")


def _read_keel_roles(words: list[str], fields: list[Field], roles: StatedRoles) -> None:
    """KEEL lists the inputs and the outputs; whatever is in neither list is not learned from."""
    names = [word.strip("'\"") for word in words[1:]]
    if not names:
        return
    if words[0].lower().startswith("@output"):
        roles.class_name = names[0]
    else:
        inputs = positions(names, [field.name for field in fields])
        roles.left_out = [field.name for at, field in enumerate(fields) if at not in inputs]
    roles.left_out = [name for name in roles.left_out if name != roles.class_name]


def _declared(words: list[str], line: int, notes: Notes) -> Field:
    if len(words) < 2:
        raise ValueError("an attribute needs a name and a type. Add what is missing.")
    name, kind, rest = unquoted(words[0]), words[1].lower(), words[2:]
    if kind == "{":
        if "}" not in rest:
            raise ValueError(f"the labels of {quoted(name)} do not end with }}. Add it.")
        end = rest.index("}")
        labels, rest = dict.fromkeys(map(unquoted, rest[:end])), rest[end + 1 :]
        if len(labels) < end:
            notes.add(f"{quoted(name)} declares a label twice; it counts once", [line])
        field = Field(name, Kind.NOMINAL, {label: code for code, label in enumerate(labels)})
    elif re.match(r"(numeric|real|integer)($|[\[(])", kind):
        field = Field(name, Kind.NUMERIC)
    elif kind == "string":
        notes.add(f"{quoted(name)} is text, which is learned from only as words or as labels")
        field = Field(name, Kind.TEXT)
    elif kind == "date":
        pattern = rest[: rest.index("{")] if "{" in rest else rest
        field = Field(name, Kind.DATE, pattern=" ".join(map(unquoted, pattern)) or ISO_PATTERN)
    elif kind == "relational":
        raise ValueError(
            f"{quoted(name)} is relational: multi-instance data is not supported. "
            "Flatten it to one row for each case."
        )
    else:
        raise ValueError(
            f"{quoted(name)} has the type {quoted(words[1])}. "
            "Use numeric, string, date or a list of labels in braces."
        )
    if "{" in rest:
        notes.add(f"Ignored the attribute weight of {quoted(name)}", [line])
    return field
