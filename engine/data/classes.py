"""Whether the class can be learned, and which label is the positive one."""

import numpy as np

from fitbench.engine.core.errors import InputError
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Kind, Table

MAX_CLASSES = 1000
_POSITIVE_WORDS = ("1", "+1", "yes", "true", "positive")  # of 1 and 2, either may be positive


def class_problem(table: Table) -> str:
    """Why nothing can be learned about this class, or ""."""
    target = table.class_attribute
    if not len(table):
        return f"{table.name} has no rows."
    if np.isnan(table.values[:, table.class_index]).all():
        return f"No row has a value for “{target.name}”. Choose another class."
    if target.kind is Kind.TEXT:
        return f"“{target.name}” is free text. Choose another class, or make it nominal."
    if not target.is_nominal:
        return (
            f"“{target.name}” is continuous, and a class is one of a few labels. "
            "Choose another class, or cut this one into bins."
        )
    if len(target.labels) > MAX_CLASSES:
        return (
            f"“{target.name}” has {len(target.labels):,} labels, and the limit is "
            f"{MAX_CLASSES:,} classes. Choose another class."
        )
    return "" if Sample.of(table).class_weights.any() else "Every row with a class has weight 0."


def positive_class(table: Table, chosen: str | None) -> int:
    """The chosen label; else one that reads as positive; else the rarest, the last on a tie."""
    target = table.class_attribute
    if chosen in target.labels:
        return target.labels.index(chosen)
    folded = [label.casefold() for label in target.labels]
    words = _POSITIVE_WORDS if {"0", "-1", "−1"} & set(folded) else _POSITIVE_WORDS[2:]
    for word in words if chosen is None else (chosen.casefold(),):
        if word in folded:
            return folded.index(word)
    if chosen is not None:
        labels = ", ".join(target.labels)
        raise InputError(f"“{target.name}” has no label “{chosen}”. It has: {labels}.")
    weights = Sample.of(table).class_weights
    return len(weights) - 1 - int(np.where(weights > 0, weights, np.inf)[::-1].argmin())
