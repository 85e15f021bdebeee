"""Plain data as JSON and numbered arrays. Only `stored` classes are ever built from a file."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fitbench.engine.core.blocks import Block, Text
from fitbench.engine.core.stored import BY_CLASS, BY_TAG
from fitbench.engine.data.table import Kind
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Findings, Result

FAULTS = LookupError, ValueError, TypeError, AttributeError, ArithmeticError, RuntimeError
"""What reading damaged data can raise."""


@dataclass(frozen=True, eq=False)
class Unreadable(Findings):
    """A stored value that could not be built. It is written back as it was.

    Whatever holds one is unreadable too, except that a run does without a study.
    """

    verbatim: Any = None  # its JSON, unless it is an object
    tag: str = ""
    fields: dict[str, Any] | None = None  # of an object: unpacked, as far as they could be

    def blocks(self, result: Result) -> list[Block]:
        return [Text("It cannot be read. Run it again.", "A stored study", is_preformatted=False)]


_LOST = {"lost": True}  # in place of a damaged array, or of a reference to nothing


class Packer:
    """Turns values into JSON. An object or array that is met twice is stored once."""

    def __init__(self) -> None:
        self.objects: list[dict[str, Any]] = []
        self.arrays: list[np.ndarray] = []
        self._met: dict[int, dict[str, Any]] = {}

    def pack(self, value: Any) -> Any:
        """The value's JSON, which may refer to `objects` and `arrays`."""
        match value:
            case Kind():
                return {"kind": value.value}
            case np.generic():
                return self.pack(value.item())
            case float() if not math.isfinite(value):
                return {"float": repr(value)}
            case None | int() | float() | str():
                return value
            case tuple() | list():
                return [self.pack(item) for item in value]
            case dict():
                return {"dict": self._pack_each(value)}
            case Recipe():
                return {"recipe": value.model_dump(mode="json")}
            case Unreadable(fields=None):
                return value.verbatim
        if id(value) not in self._met:
            self._met[id(value)] = self._add(value)
        return self._met[id(value)]

    def _pack_each(self, values: dict[str, Any]) -> dict[str, Any]:
        # A list, since the window may add a study to a run that is being saved.
        return {key: self.pack(item) for key, item in list(values.items())}

    def _add(self, value: Any) -> dict[str, Any]:
        if isinstance(value, np.ndarray):
            self.arrays.append(value)
            return {"array": len(self.arrays) - 1}
        if getattr(value, "format", None) == "csr":
            return {"sparse": self.pack((value.data, value.indices, value.indptr, value.shape))}
        if isinstance(value, Unreadable):
            tag, fields = value.tag, value.fields or {}
        else:
            entry = BY_CLASS[type(value)]
            tag, fields = entry.tag, {key: getattr(value, name) for name, key in entry.keys.items()}
        self.objects.append({"type": tag, "fields": self._pack_each(fields)})
        return {"object": len(self.objects) - 1}


class Unpacker:
    """Builds values from JSON. Each object and array is read when it is first needed, and once."""

    def __init__(self, objects: list[Any], load_array: Callable[[int], np.ndarray]) -> None:
        self._objects, self._load_array = objects, load_array
        self._built: dict[tuple[str, int], Any] = {}

    def unpack(self, value: Any) -> Any:
        """The value that this JSON stands for, or an `Unreadable`."""
        if isinstance(value, list):
            return tuple(map(self.unpack, value))
        if not isinstance(value, dict):
            return value
        try:
            ((tag, content),) = value.items()
            return self._unpack_tagged(tag, content)
        except FAULTS:
            is_reference = value.keys() & {"object", "array", "sparse", "dict"}
            return Unreadable(_LOST if is_reference else value)

    def _unpack_tagged(self, tag: str, content: Any) -> Any:
        match tag:
            case "kind":
                return Kind(content)
            case "float":
                return float(content)
            case "dict":
                return {key: self.unpack(item) for key, item in content.items()}
            case "recipe":
                return Recipe.model_validate(content)
            case "sparse":
                return _sparse(*self.unpack(content))
            case "array" | "object":
                if (tag, content) not in self._built:
                    self._built[tag, content] = Unreadable(_LOST)  # so that no cycle is followed
                    build = self._load_array if tag == "array" else self._object
                    self._built[tag, content] = build(content)
                return self._built[tag, content]
        raise ValueError(f"unknown tag {tag}")

    def _object(self, number: int) -> Any:
        tag, packed = self._objects[number]["type"], self._objects[number]["fields"]
        fields = {key: self.unpack(item) for key, item in packed.items()}
        try:
            return _built(tag, fields)
        except FAULTS:
            return Unreadable(tag=tag, fields=fields)


def _built(tag: str, fields: dict[str, Any]) -> Any:
    entry = BY_TAG[tag]
    if any(_has_unreadable(value) for key, value in fields.items() if key != "studies"):
        raise ValueError("a part is unreadable")
    names = {key: name for name, key in entry.keys.items()}
    made = entry.kind(**{names[key]: value for key, value in fields.items()})
    if hasattr(made, "validate"):
        made.validate()
    return made


def _has_unreadable(value: Any) -> bool:
    if isinstance(value, dict):
        value = tuple(value.values())
    if isinstance(value, tuple):
        return any(map(_has_unreadable, value))
    return isinstance(value, Unreadable)


def _sparse(data: Any, indices: Any, starts: Any, shape: tuple[int, int]) -> Any:
    from scipy.sparse import csr_array

    matrix = csr_array((data, indices, starts), shape)
    matrix.check_format()
    return matrix
