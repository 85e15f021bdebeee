"""Plain data as JSON and numbered arrays. Only the types named here are ever built from a file."""

import math
from collections.abc import Callable
from dataclasses import fields
from functools import cache
from typing import Any

import numpy as np

from fitbench.engine.core.grid import Grid
from fitbench.engine.data.table import Attribute, Kind, Reading, Table
from fitbench.engine.learners.base import Description
from fitbench.engine.learners.regions import Regions
from fitbench.engine.learners.search_space import Axis
from fitbench.engine.learners.tree.structure import Tree
from fitbench.engine.learners.tree.trace import Trace
from fitbench.engine.meta.hba.candidates import Candidates, Policy
from fitbench.engine.meta.hba.covering import Covering, Trial
from fitbench.engine.meta.hba.spheres import Spheres
from fitbench.engine.meta.hba.system import Atlas
from fitbench.engine.meta.hba.thresholds import Thresholds
from fitbench.engine.meta.sampling.base import Feedback, Rebalanced
from fitbench.engine.meta.selection import Selection, SelectionStep
from fitbench.engine.meta.tuning import Tuning
from fitbench.engine.metrics.predictions import Predictions
from fitbench.engine.recipe import Recipe
from fitbench.engine.result import Result
from fitbench.engine.studies.error_graph import ErrorGraph
from fitbench.engine.studies.fitting_graph import FittingPoints
from fitbench.engine.studies.permutation_test import PermutationScores

# The tags are the stored format's own names, so a class may be renamed.
STORED: dict[str, type[Any]] = {
    "Table": Table,
    "Attribute": Attribute,
    "Reading": Reading,
    "Result": Result,
    "Predictions": Predictions,
    "Description": Description,
    "Tree": Tree,
    "Growth": Trace,
    "Grid": Grid,
    "Atlas": Atlas,
    "Rules": Policy,
    "Covering": Covering,
    "Trial": Trial,
    "Candidates": Candidates,
    "Spheres": Spheres,
    "Thresholds": Thresholds,
    "Regions": Regions,
    "Axis": Axis,
    "Tuning": Tuning,
    "Selection": Selection,
    "Step": SelectionStep,
    "FittingGraph": FittingPoints,
    "Graph": ErrorGraph,
    "Luck": PermutationScores,
    "Rebalanced": Rebalanced,
    "Feedback": Feedback,
}
_TAGS = {kind: tag for tag, kind in STORED.items()}


class Encoder:
    """An object or array that is met twice is stored once."""

    def __init__(self) -> None:
        self.objects: list[dict[str, Any]] = []
        self.arrays: list[np.ndarray] = []
        self._met: dict[int, dict[str, int]] = {}

    def encode(self, value: Any) -> Any:
        match value:
            case Kind():
                return {"kind": value.value}
            case np.generic():
                return self.encode(value.item())
            case float() if not math.isfinite(value):
                return {"float": repr(value)}
            case None | int() | float() | str():
                return value
            case tuple() | list():
                return [self.encode(item) for item in value]
            case dict():
                return {"dict": {key: self.encode(item) for key, item in list(value.items())}}
            case Recipe():
                return {"recipe": value.model_dump(mode="json")}
        if id(value) not in self._met:
            self._met[id(value)] = self._add(value)
        return self._met[id(value)]

    def _add(self, value: Any) -> dict[str, int]:
        if isinstance(value, np.ndarray):
            self.arrays.append(value)
            return {"array": len(self.arrays) - 1}
        own = {each.name: self.encode(getattr(value, each.name)) for each in fields(value)}
        self.objects.append({"type": _TAGS[type(value)], "fields": own})
        return {"object": len(self.objects) - 1}


class Decoder:
    """An object refers only to earlier ones."""

    def __init__(self, objects: list[dict[str, Any]], array: Callable[[int], np.ndarray]) -> None:
        self._objects: list[Any] = []
        self._tags: dict[str, Callable[[Any], Any]] = {
            "kind": Kind,
            "float": float,
            "dict": lambda items: {key: self.decode(item) for key, item in items.items()},
            "recipe": Recipe.model_validate,
            "array": cache(array),
            "object": self._objects.__getitem__,
        }
        for entry in objects:
            made = STORED[entry["type"]](**self._tags["dict"](entry["fields"]))
            if isinstance(made, Table):
                _check_table(made)
            self._objects.append(made)

    def decode(self, value: Any) -> Any:
        if isinstance(value, dict):
            ((tag, content),) = value.items()
            return self._tags[tag](content)
        return tuple(map(self.decode, value)) if isinstance(value, list) else value


def _check_table(table: Table) -> None:
    """Compiled code trusts a label's code, so a file's are checked."""
    if table.values.shape != (len(table), len(table.attributes)) or table.values.dtype != float:
        raise ValueError
    for attribute, column in zip(table.attributes, table.values.T, strict=True):
        if attribute.is_nominal and ((column < 0) | (column >= len(attribute.labels))).any():
            raise ValueError
