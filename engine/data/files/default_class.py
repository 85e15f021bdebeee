"""Which column is the class, in a file that does not say."""

import re
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from fitbench.engine.core.arrays import Floats, are_whole
from fitbench.engine.data.files.notes import Notes, quoted
from fitbench.engine.data.files.roles import SYNTHETIC_MARK, looks_like_id
from fitbench.engine.data.table import Attribute, Kind

CLASS_NAMES = "class", "target", "label", "outcome"
_FEW_VALUES = 30  # more distinct whole numbers or codes than this are not classes
_FEW_ROWS = 6  # in fewer rows than this, even a class need not repeat
_REMARKS = re.compile(r"(?i)(.*[\W_])?(notes|comments?|remarks?|memo|free.?text)|note")
_NUMBER = re.compile(r"[<>≤≥~=\s]*[-+]?\d*([.,]\d+|\d)\+?")


class Fitness(IntEnum):
    """How well a column would serve as the class."""

    NEVER = 0
    POOR = 1
    GOOD = 2


def default_class(attributes: Sequence[Attribute], values: Floats, notes: Notes) -> int:
    """A column named like a class; else the last of those fittest to be one. Notes the choice."""
    names = [attribute.name.strip().lower() for attribute in attributes]
    last = len(names) - 1
    if last and names[last] == SYNTHETIC_MARK:
        last -= 1
    for wanted in CLASS_NAMES:
        for index in (at for at, name in enumerate(names) if name == wanted):
            if _judge(attributes[index], values[:, index])[0] is not Fitness.NEVER:
                if index != last:
                    _note_choice(attributes[index], "for its name", notes)
                return index
    best, best_fitness = last, Fitness.NEVER
    for index in range(last, -1, -1):
        fitness, _ = _judge(attributes[index], values[:, index])
        if fitness > best_fitness:
            best, best_fitness = index, fitness
        if fitness is Fitness.GOOD:
            break
    if best != last:
        _, fault = _judge(attributes[last], values[:, last])
        reason = f"as the last column, {quoted(attributes[last].name)}, {fault}"
        _note_choice(attributes[best], reason, notes)
    return best


def _note_choice(attribute: Attribute, reason: str, notes: Notes) -> None:
    notes.add(f"Took {quoted(attribute.name)} as the class, {reason}")


def _judge(attribute: Attribute, column: Floats) -> tuple[Fitness, str]:
    """A column's fitness to be the class, and what speaks against it."""
    known = column[~np.isnan(column)]
    if 2 * len(known) < len(column):
        return Fitness.NEVER, "is mostly empty"
    is_text = attribute.kind is Kind.TEXT
    if looks_like_id(attribute.name) or not (attribute.in_use or is_text):
        return Fitness.NEVER, "is like an ID"
    if attribute.kind is Kind.DATE:
        return Fitness.NEVER, "holds dates"
    distinct = len(attribute.labels) or len(np.unique(known))
    repeats = distinct <= max(len(known) / 2, 2)
    is_few = repeats and distinct <= _FEW_VALUES
    if attribute.kind is Kind.NUMERIC and not (is_few and are_whole(known)):
        return Fitness.POOR, "is continuous"
    if _is_quantity(attribute.labels):
        return Fitness.NEVER if is_text else Fitness.POOR, "holds measurements or codes"
    words = sum(len(label.split()) for label in attribute.labels[:100])
    are_sentences = not repeats and words >= 3 * min(distinct, 100)
    if are_sentences or _REMARKS.fullmatch(attribute.name) or (is_text and not repeats):
        return Fitness.NEVER, "is free text"
    if distinct == 1:
        return Fitness.POOR, "has only one value"
    if len(known) >= _FEW_ROWS and distinct > 0.8 * len(known):
        return Fitness.POOR, "hardly repeats a value"
    return Fitness.GOOD, ""


def _is_quantity(labels: Sequence[str]) -> bool:
    """Numbers with strays, as in 0.7, 1.2, <0.5, rather than classes, as in 0, 1, unsure."""
    numbers = [label for label in labels[:1000] if _NUMBER.fullmatch(label)]
    has_decimals = any("." in label or "," in label for label in numbers)
    return 2 * len(numbers) > len(labels[:1000]) and (has_decimals or len(numbers) > 10)
