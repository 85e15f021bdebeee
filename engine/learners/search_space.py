"""The settings along which a learner can be varied, and the values to try."""

from contextlib import suppress
from dataclasses import dataclass
from typing import get_args

from fitbench.engine.core.errors import InputError
from fitbench.engine.learners.base import Learner

NODES = "max_nodes"  # a ceiling, so graphs show the sizes that the trees reach

_POWERS_OF_TWO = tuple(2**power for power in range(8))
_DECADES = 0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100
_SHARES = 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9


@dataclass(frozen=True)
class Axis:
    key: str
    title: str
    values: tuple[float, ...]  # from simple to complex, where the learner says which is which


def axes_of(learner: Learner) -> list[Axis]:
    """The learner's own measures of complexity, then its other numeric settings."""
    displays, declared = learner.displays(), learner.complexity
    keys = [*declared, *(key for key in displays if key not in declared and learner.applies(key))]
    axes = [
        Axis(key, displays[key].label, _allowed(learner, key, declared.get(key)))
        for key in keys
        if key == NODES or learner.applies(key)
    ]
    return [axis for axis in axes if len(axis.values) > 1]


def axis_of(learner: Learner, key: str | None) -> Axis | None:
    """The named axis; or the first, since one recipe may be tried with several learners."""
    axes = axes_of(learner)
    return next((axis for axis in axes if axis.key == key), axes[0] if axes else None)


def _allowed(learner: Learner, key: str, values: tuple[float, ...] | None) -> tuple[float, ...]:
    allowed = []
    for value in values or _around(learner, key):
        with suppress(InputError):
            learner.at(key, value)
            allowed.append(value)
    return tuple(allowed)


def _around(learner: Learner, key: str) -> tuple[float, ...]:
    """Values on both sides of the current one. None for a setting that is no number."""
    field, value = type(learner).model_fields[key], getattr(learner, key)
    types = get_args(field.annotation) or (field.annotation,)
    if float in types:
        if any(getattr(limit, "le", getattr(limit, "lt", 2)) <= 1 for limit in field.metadata):
            return tuple(sorted({*_SHARES, value} - {None}))
        return tuple(float(f"{(value or 1) * factor:.6g}") for factor in _DECADES)
    if int in types:
        if (value or 0) <= 16:
            return tuple(sorted({*_POWERS_OF_TWO, 3, value} - {None}))
        return tuple(sorted({max(value * 4 // power, 1) for power in _POWERS_OF_TWO}))
    return ()
