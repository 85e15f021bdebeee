"""Taking the training data out of a fitted recipe, and saying what has to stay."""

import json
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.filters.changes import ChangedColumns
from fitbench.engine.filters.intake import Intake
from fitbench.engine.learners.forest import ForestModel
from fitbench.engine.learners.model import Model
from fitbench.engine.learners.unranked_forest import unranked
from fitbench.engine.project.walking import parts_of, rebuilt, tag_of

_FOR_SHOW: dict[str, dict[str, Any]] = {
    "description": {"details": ()},
    "hba-atlas": {"covering": None, "folds": (), "history": np.empty(0), "contributions": None},
    "hba-balanced-model": {"regions": None},
    "hba-published-model": {"regions": None},
    "spheres": {"members": np.empty(0, np.intp)},
    "tree-model": {"trace": None},
    "vocabulary": {"telling": None},
}
"""By tag, the fields that no answer depends on, each with what takes its place."""

_NEIGHBOURS = "k-NN answers from the training rows, so it keeps them all."
_CENTRES = "HBA keeps its spheres' centres, and a sphere of one training row has it as its centre."
_MUST_STAY = {
    "neighbours": ("rows", _NEIGHBOURS),
    "range-neighbours": ("rows", _NEIGHBOURS),
    "one-class-model": ("rows", "The one-class model keeps the training rows of the usual class."),
    "support-vectors": ("vectors", "A kernel SVM keeps training rows as its support vectors."),
    "spheres": ("centres", _CENTRES),
    "sphere-evidence": ("centres", _CENTRES),
    "vocabulary": ("terms", "It keeps words of the training texts, and any names among them."),
    "auto-rescaling": ("knots", "Auto keeps up to 200 training values of each number, in order."),
}
"""By tag, a field with training data that the answers depend on, and what users are told."""


def stripped(intake: Intake, model: Model) -> tuple[Intake, Model]:
    """The two with only what new rows need. They give the same answers."""
    used = {*intake.needed, intake.class_name}
    table, steps = intake.empty_table(), []
    names = {each.name for each in table.attributes}
    for step in intake.steps:
        steps.append(_for_columns(step, table, used) if isinstance(step, ChangedColumns) else step)
        table = step.apply(table)
        names |= {each.name for each in table.attributes}
    unused = names - used

    def strip(part: Any) -> Any:
        if isinstance(part, Attribute):
            return _without_values(part, part.name in unused)
        if isinstance(part, ForestModel):
            return unranked(part)
        return replace(part, **_FOR_SHOW.get(tag_of(part), {}))

    return rebuilt((replace(intake, template=_stand_in(intake), steps=tuple(steps)), model), strip)


def kept_data(model: Model) -> tuple[str, ...]:
    """A sentence for each kind of training data that the model cannot answer without."""
    sentences = []
    for part in parts_of(model):
        if tag_of(part) in _MUST_STAY:
            field, sentence = _MUST_STAY[tag_of(part)]
            kept = getattr(part, field)
            if len(kept) if isinstance(kept, tuple) else kept.shape[0]:
                sentences.append(sentence)
    return tuple(dict.fromkeys(sentences))


def _for_columns(step: ChangedColumns, table: Table, names: Collection[str]) -> ChangedColumns:
    """A change to any other column could name its labels."""
    kept = [at for at, column in enumerate(step.columns) if table.attributes[column].name in names]
    columns = tuple(step.columns[at] for at in kept)
    return ChangedColumns(columns, tuple(step.changes[at] for at in kept))


def _without_values(attribute: Attribute, is_unused: bool) -> Attribute:
    if is_unused and attribute.labels:
        return replace(attribute, labels=(), in_use=False)
    if attribute.kind is not Kind.TEXT:
        return attribute
    from fitbench.engine.data.files.sheets.labels import MISSING  # late, as it loads Arrow

    # Such as NA, which a new file would otherwise lose.
    like_missing = tuple(text for text in attribute.labels if text.lower() in MISSING)
    return replace(attribute, labels=like_missing)


def _stand_in(intake: Intake) -> Table:
    """The template with two made-up rows, by which new files are read as by the real ones."""
    template, reading = intake.template, intake.template.reading
    values = np.full((2, len(template.attributes)), np.nan, order="F")
    percentages = {name for name, spelling in reading.spellings if spelling == "%"}
    for index, attribute in enumerate(template.attributes):
        if attribute.kind is Kind.DATE:
            values[:, index] = _years_spanned(template.values[:, index])
        elif attribute.kind is Kind.NUMERIC:
            # Whether it passes 1 tells what 50% means; in a column of percentages, how far too.
            size = np.ceil(np.fmax.reduce(np.abs(template.values[:, index])))
            values[:, index] = size if attribute.name in percentages else np.minimum(size, 2)
    options = json.loads(reading.options)
    options.pop("sheet", None)
    reading = replace(
        reading, path="", full_path="", checksum="", sheets=(), options=json.dumps(options)
    )
    roles = template.class_index, template.group_index
    name = "the training data"
    return Table(name, template.attributes, values, np.ones(2), *roles, reading=reading)


def _years_spanned(dates: Floats) -> Floats:
    """The starts of the first and last years, which tell the century of a two-digit year."""
    known = dates[~np.isnan(dates)]
    if not len(known):
        return np.full(2, np.nan)
    years = np.array([known.min(), known.max()]).astype("datetime64[ms]").astype("datetime64[Y]")
    return years.astype("datetime64[ms]").astype(float)
