"""Matching a file's columns and labels to those of its training file, by name."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.cells import replace_columns, take_columns
from fitbench.engine.data.files.notes import folded, listed, quoted
from fitbench.engine.data.table import Attribute, Kind, Table


def positions(names: Sequence[str], among: Sequence[str]) -> list[int | None]:
    """Each name's place: the same spelling, or else the only one that is nearly the same.

    Such a one differs in case or spaces or, failing that, in a final full stop too.
    """
    exact = {name: at for at, name in enumerate(among)}
    places = [exact.get(name) for name in names]
    for simplified in folded, lambda name: folded(name).removesuffix("."):
        if None not in places:
            break
        loose: dict[str, int | None] = {}
        for at, key in enumerate(map(simplified, among)):
            loose[key] = None if key in loose else at
        places = [
            loose.get(simplified(name)) if place is None else place
            for name, place in zip(names, places, strict=True)
        ]
    return places


def relabelled(column: Floats, source: Attribute, target: Attribute) -> tuple[Floats, list[str]]:
    """The column as codes of the target's labels, and the texts that it has no label for."""
    distinct, codes = np.unique(column, return_inverse=True)
    texts = [source.text(value) for value in distinct[~np.isnan(distinct)]]
    found = positions(texts, target.labels)
    unknown = [text for text, place in zip(texts, found, strict=True) if place is None]
    return np.array([*found, None], float)[codes], unknown


def matched(new: Table, training: Table, needed: Collection[str], class_name: str) -> Table:
    """The training file's attributes, and then the new file's other columns."""
    names = [each.name for each in training.attributes]
    own = [each.name for each in new.attributes]
    places = positions(names, own)
    others = sorted(set(range(len(own))) - set(places))
    extra = [own[at] for at in others]
    lacking = [n for n, at in zip(names, places, strict=True) if at is None and n in needed]
    if lacking:
        instead = f" It has {listed(extra)} instead." if extra else ""
        raise InputError(f"{new.name} lacks {listed(lacking)}, which {training.name} has.{instead}")
    notes = [f"Not used, as {training.name} has no such column: {listed(extra)}."] if extra else []
    changed: dict[int, Floats] = {}
    attributes = list(training.attributes)
    for index, (wanted, place) in enumerate(zip(training.attributes, places, strict=True)):
        if place is None or np.isnan(new.values[:, place]).all():
            changed[index] = np.full(len(new), np.nan)
            continue
        given, column = new.attributes[place], new.values[:, place]
        if wanted.is_nominal and given.is_nominal and given.labels == wanted.labels:
            continue
        if wanted.is_nominal and wanted.name in needed:
            changed[index], unknown = relabelled(column, given, wanted)
            difference = f"{quoted(wanted.name)} has {listed(unknown)} in {new.name}"
            if unknown and wanted.name == class_name:
                raise InputError(f"{difference}, but only {listed(wanted.labels)} in training.")
            stopped = [x for x in given.labels if x.endswith(".") and x[:-1] in wanted.labels]
            if set(stopped) - set(wanted.labels):
                notes.append(
                    f"In {quoted(wanted.name)}, read {listed(stopped)} without the full stop."
                )
            if unknown:
                notes.append(f"{difference}, unknown in training and so read as missing.")
        elif (
            given.kind is not wanted.kind and wanted.kind is not Kind.TEXT and wanted.name in needed
        ):
            raise InputError(
                f"{quoted(wanted.name)} is {given.kind} in {new.name}, but {wanted.kind} in "
                f"{training.name}. " + " ".join(n for n in new.notes if quoted(given.name) in n)
            )
        else:  # it is only shown, or its texts are matched later
            attributes[index] = replace(wanted, kind=given.kind, labels=given.labels)
    attributes += [new.attributes[at] for at in others]
    ordered = take_columns(new.values, [place or 0 for place in places] + others)
    return replace(
        training,
        name=new.name,
        attributes=tuple(attributes),
        values=replace_columns(ordered, changed),
        weights=new.weights,
        notes=(*new.notes, *notes),
    )
