"""Going through stored values and all that they hold, whatever their classes."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any, TypeVar

from fitbench.engine.core.stored import BY_CLASS

T = TypeVar("T")


def tag_of(part: object) -> str:
    """The name under which a stored object is written."""
    return BY_CLASS[type(part)].tag


def rebuilt(value: T, change: Callable[[Any], Any]) -> T:
    """The value with each stored object in it changed, from the outside in.

    An object that is met twice is changed once, so what was shared stays shared.
    """
    met: dict[int, tuple[Any, Any]] = {}  # the old object is held, or its id could be used again

    def walk(part: Any) -> Any:
        if isinstance(part, tuple | list):
            return tuple(map(walk, part))
        if isinstance(part, dict):
            return {key: walk(item) for key, item in part.items()}
        if type(part) not in BY_CLASS:
            return part
        if id(part) not in met:
            changed = change(part)
            inner = {each.name: walk(getattr(changed, each.name)) for each in fields(changed)}
            met[id(part)] = part, replace(changed, **inner)
        return met[id(part)][1]

    return walk(value)


def parts_of(value: object) -> list[Any]:
    """Each stored object in the value, once."""
    found = []

    def note(part: object) -> object:
        found.append(part)
        return part

    rebuilt(value, note)
    return found
