"""A learner's search space: the settings along which it can be varied, and the values to try."""

from contextlib import suppress
from dataclasses import dataclass
from typing import get_args

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.stored import stored
from fitbench.engine.learners.base import Learner

NODES = "max_nodes"  # a ceiling, so graphs show the sizes that the trees reach
_POWERS_OF_TWO = tuple(2**power for power in range(8))
_DECADES = 0.001, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100
_FRACTIONS = 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 0.9


@stored("axis")
@dataclass(frozen=True)
class Axis:
    """One setting, and the values to try."""

    key: str  # its dotted path
    title: str
    values: tuple[float, ...]  # from simple to complex, where the learner says which is which


def axes_of(learner: Learner) -> list[Axis]:
    """The learner's own measures of complexity, its other numeric settings, then inner ones."""
    displays, declared = learner.displays(), learner.complexity
    keys = [*declared, *(key for key in displays if key not in declared)]
    axes = [
        Axis(key, displays[key].label, _allowed(learner, key, declared.get(key)))
        for key in keys
        if learner.applies(key)
    ]
    for path, child in learner.children.items():
        for axis in axes_of(child):
            axes.append(Axis(f"{path}.{axis.key}", f"{child.name}: {axis.title}", axis.values))
    return [axis for axis in axes if len(axis.values) > 1]


def axis_of(learner: Learner, key: str | None) -> Axis | None:
    """The named axis; or else the first, if the learner has any."""
    axes = {axis.key: axis for axis in axes_of(learner)}
    if key is None:
        return next(iter(axes.values()), None)
    if key not in axes:
        offered = ", ".join(axes) or "none"
        raise InputError(f"{learner.title} has no setting “{key}” to vary. It has: {offered}.")
    return axes[key]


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
        ceilings = [getattr(limit, "le", getattr(limit, "lt", 2)) for limit in field.metadata]
        if min(ceilings) <= 1:
            return tuple(sorted({*_FRACTIONS, value} - {None}))
        return tuple(float(f"{(value or 1) * factor:.6g}") for factor in _DECADES)
    if int in types:
        if (value or 0) <= 16:
            return tuple(sorted({*_POWERS_OF_TWO, 3, value} - {None}))
        return tuple(sorted({max(value * 4 // power, 1) for power in _POWERS_OF_TWO}))
    return ()
