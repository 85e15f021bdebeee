"""Filters that learn from data, and so are fitted inside each training fold."""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Floats
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import setting
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.information import entropy_cuts, gain_and_ratio
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.statistics import statistics_of
from fitbench.engine.data.table import Attribute, Kind, Table
from fitbench.engine.filters.base import Filter, Step, with_columns, with_use
from fitbench.engine.filters.bins import WAYS, binned, even_cuts

Change = Callable[[Floats], tuple[Attribute, Floats]]


def _labelled(table: Table) -> Sample:
    if problem := class_problem(table):
        raise InputError(problem)
    return Sample.of(table)


class ColumnFilter(Filter):
    """Changes each chosen input on its own."""

    learns = True
    names: tuple[str, ...] = setting(
        (),
        "Only these (none ticked is all)",
        "With none ticked, all that are in use.",
        among="inputs",
    )

    @abstractmethod
    def _change(self, table: Table, index: int) -> Change | None: ...

    def fit(self, table: Table) -> Step:
        named = set(map(table.index_of, self.names))
        chosen = (index for index in table.inputs if index in named or not named)
        changes = {at: change for at in chosen if (change := self._change(table, at))}
        return lambda rows: with_columns(
            rows, {at: change(rows.values[:, at]) for at, change in changes.items()}
        )


class FillMissing(ColumnFilter):
    title = "Fill missing values"
    help = "Put the training rows' mean, or commonest label, in place of a missing value."
    kind: Literal["fill"] = "fill"

    def _change(self, table: Table, index: int) -> Change:
        found, attribute = statistics_of(table, index), table.attributes[index]
        filling = found.mean
        if found.label_weights is not None and found.label_weights.any():
            filling = float(found.label_weights.argmax())
        return lambda column: (attribute, np.where(np.isnan(column), filling, column))


def _rescaling(attribute: Attribute, origin: float, unit: float) -> Change | None:
    if attribute.is_nominal or np.isnan(origin):
        return None
    number = Attribute(attribute.name, Kind.NUMERIC)
    return lambda column: (number, (column - origin) / (unit if unit > 0 else 1))


class Normalise(ColumnFilter):
    title = "Normalise"
    help = "Scale numbers so that the training rows run from 0 to 1."
    kind: Literal["normalise"] = "normalise"

    def _change(self, table: Table, index: int) -> Change | None:
        found = statistics_of(table, index)
        return _rescaling(table.attributes[index], found.minimum, found.maximum - found.minimum)


class Standardise(ColumnFilter):
    title = "Standardise"
    help = "Scale numbers so that the training rows have mean 0 and standard deviation 1."
    kind: Literal["standardise"] = "standardise"

    def _change(self, table: Table, index: int) -> Change | None:
        found = statistics_of(table, index)
        return _rescaling(table.attributes[index], found.mean, found.deviation)


class Discretise(ColumnFilter):
    title = "Discretise"
    help = "Cut numbers into labelled ranges."
    kind: Literal["discretise"] = "discretise"
    way: Literal["width", "frequency", "entropy"] = setting(
        "entropy",
        "Cut by",
        "Entropy cuts where the class changes, and stops by Fayyad and Irani's rule.",
        choices={"entropy": "Entropy", **WAYS},
    )
    bins: int = setting(10, "Bins", "How many ranges.", when={"way": tuple(WAYS)}, ge=2, le=1000)

    def _change(self, table: Table, index: int) -> Change | None:
        if (attribute := table.attributes[index]).is_nominal:
            return None
        if self.way == "entropy":
            return partial(binned, attribute, cuts=entropy_cuts(_labelled(table), index))
        cuts = even_cuts(table.values[:, index], table.weights, self.bins, self.way)
        return partial(binned, attribute, cuts=cuts)


class KeepTop(Filter):
    title = "Keep the top-ranked"
    help = "Learn only from the attributes that tell most about the class in the training rows."
    learns = True
    kind: Literal["top"] = "top"
    count: int = setting(10, "Attributes", "How many to keep.", ge=1, le=20_000)
    by: Literal["gain", "ratio"] = setting(
        "ratio",
        "Ranked by",
        "Gain ratio corrects information gain's liking for attributes with many values.",
        choices={"ratio": "Gain ratio", "gain": "Information gain"},
    )

    def fit(self, table: Table) -> Step:
        sample, which = _labelled(table), int(self.by == "ratio")
        ranked = sorted(table.inputs, key=lambda index: -gain_and_ratio(sample, index)[which])
        return partial(with_use, in_use=dict.fromkeys(ranked[self.count :], False))
