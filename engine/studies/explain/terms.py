"""A logistic regression's terms in the data's own units, and what a stored model gives them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.errors import InputError
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.filters.base import FittedFilter
from fitbench.engine.filters.changes import ChangedColumns, Rescaling
from fitbench.engine.learners.encoded import EncodedModel
from fitbench.engine.learners.logistic import LogisticModel
from fitbench.engine.learners.model import Model
from fitbench.engine.meta.filtered import FilteredModel
from fitbench.engine.meta.hba.model import HbaModel
from fitbench.engine.meta.wrapper import WrapperModel

_YEAR = 365.25 * 86_400_000  # milliseconds


@dataclass(frozen=True)
class Term:
    """A number, or one label of an attribute against its reference label."""

    name: str
    comparison: str  # such as “per unit” or “against never”
    step: float  # what is compared, in the values that the learner sees


class Units:
    """Undoes the filters that rescale, so that a ratio is for one of the file's own units."""

    def __init__(self, table: Table, filters: Sequence[FittedFilter]) -> None:
        self._dates = {each.name for each in table.attributes if each.kind is Kind.DATE}
        self._steps: dict[str, float] = {}
        table = table.take(np.arange(1))
        for fitted in filters:
            if isinstance(fitted, ChangedColumns):
                for column, change in zip(fitted.columns, fitted.changes, strict=True):
                    if isinstance(change, Rescaling):
                        name = table.attributes[column].name
                        self._steps[name] = self._steps.get(name, 1) / 2 / change.half_unit
            table = fitted.apply(table)

    def term(self, attribute: Attribute) -> Term:
        """Of a number or a date."""
        step = self._steps.get(attribute.name, 1)
        if attribute.kind is Kind.DATE or attribute.name in self._dates:
            return Term(attribute.name, "per year", step * _YEAR)
        return Term(attribute.name, "per unit", step)


def label_term(attribute: Attribute, label: int, reference: int) -> Term:
    """Of one label."""
    name = f"{attribute.name} = {attribute.labels[label]}"
    return Term(name, f"against {attribute.labels[reference]}", 1)


def term_columns(rows: Sample, units: Units) -> Iterator[tuple[Term, Floats]]:
    """The terms that vary among complete rows, with their values. The first label is reference."""
    for position, attribute in enumerate(rows.attributes):
        column = rows.input(position)
        if np.isnan(column[0]):  # then it has no value in any row
            continue
        if attribute.is_nominal:
            reference, *others = np.unique(column).astype(int)
            for label in others:
                yield label_term(attribute, label, reference), (column == label).astype(float)
        elif column.min() < column.max():
            yield units.term(attribute), column


def own_log_odds(model: Model, table: Table, positive: int) -> dict[Term, float]:
    """The stored model's weights, as log odds of the positive class for each term."""
    filters: list[FittedFilter] = []
    while isinstance(model, WrapperModel | HbaModel):
        if isinstance(model, FilteredModel):
            filters += model.filters
        model = model.base
    if not isinstance(model, EncodedModel) or not isinstance(model.fitted, LogisticModel):
        raise InputError("This model uses no attribute, so it has no odds ratios.")
    encoder, units = model.fitted.encoder, Units(table, filters)
    weights = model.fitted.weights[:, 0] * (1 if model.trained_on[1] == positive else -1)
    waiting = iter(weights.tolist())  # in the order of `Encoder.names`
    found: dict[int, dict[Term, float]] = {}
    for position, deviation in zip(encoder.scale.inputs, encoder.scale.deviations, strict=True):
        attribute = encoder.attributes[position]
        term = label_term(attribute, 1, 0) if attribute.is_nominal else units.term(attribute)
        found[position] = {term: next(waiting) / deviation * term.step}
    by_label = [{label: next(waiting) for label in levels.common} for levels in encoder.levels]
    for levels, own in zip(encoder.levels, by_label, strict=True):
        own |= {label: next(waiting) for label in levels.rare}
        attribute, (reference, *others) = encoder.attributes[levels.input], sorted(own)
        found[levels.input] = {
            label_term(attribute, label, reference): own[label] - own[reference] for label in others
        }
    return {term: value for position in sorted(found) for term, value in found[position].items()}
