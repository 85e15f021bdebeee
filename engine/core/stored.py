"""The names under which plain data is written to a file.

A file never names a class. It names a tag, which stays the same whatever the class comes to be
called, and only the classes registered here are ever built from a file.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, TypeVar

C = TypeVar("C", bound=type)


@dataclass(frozen=True)
class StoredType:
    """A dataclass, with its tag and the key of each field in a file."""

    tag: str
    kind: type
    keys: dict[str, str]  # by the field's name


BY_TAG: dict[str, StoredType] = {}
BY_CLASS: dict[type, StoredType] = {}


def stored(tag: str, **keys: str) -> Callable[[C], C]:
    """Let a dataclass of plain values and arrays be saved under this tag.

    A field's key is its name. To rename a field, give its key here: `new_name="old_name"`.
    If the class has a `validate` method, that is called on whatever a file yields.
    """

    def register(kind: C) -> C:
        names = [each.name for each in fields(kind)]
        entry = StoredType(tag, kind, {name: keys.get(name, name) for name in names})
        BY_TAG[tag] = BY_CLASS[kind] = entry
        kind.__getstate__ = _fields_only  # type: ignore[method-assign,assignment]
        return kind

    return register


def _fields_only(value: Any) -> dict[str, Any]:
    """What is sent between processes: cached properties may be large, or hold a library."""
    return {each.name: getattr(value, each.name) for each in fields(value)}
