"""Filters that learn from data, and so are fitted inside each training fold."""

from abc import abstractmethod
from typing import Literal

import numpy as np

from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import setting
from fitbench.engine.data.classes import class_problem
from fitbench.engine.data.information import entropy_cuts, gain_and_ratio
from fitbench.engine.data.sample import Sample
from fitbench.engine.data.statistics import statistics_of
from fitbench.engine.data.table import Attribute, Table
from fitbench.engine.filters.base import ColumnFilter, FittedFilter, LeftOut
from fitbench.engine.filters.bins import WAYS, even_cuts
from fitbench.engine.filters.changes import (
    Binning,
    ChangedColumns,
    ColumnChange,
    Filling,
    Rescaling,
)


def _labelled(table: Table) -> Sample:
    problem = class_problem(table)
    if problem:
        raise InputError(problem)
    return Sample.of(table)


class PerInputFilter(ColumnFilter):
    """Changes each chosen input on its own."""

    learns = True

    names: tuple[str, ...] = setting(
        (),
        "Only these (none ticked is all)",
        "With none ticked, all that are in use.",
        among="inputs",
    )

    @abstractmethod
    def _change(self, table: Table, index: int) -> ColumnChange: ...

    def _suits(self, attribute: Attribute) -> bool:
        return not attribute.is_nominal

    def _chosen(self, table: Table) -> list[int]:
        named = set(map(table.index_of, self.names))
        chosen = [index for index in table.inputs if index in named or not named]
        return [index for index in chosen if self._suits(table.attributes[index])]

    def fit(self, table: Table) -> FittedFilter:
        chosen = tuple(self._chosen(table))
        return ChangedColumns(chosen, tuple(self._change(table, index) for index in chosen))

    def involves(self, table: Table) -> set[str]:
        return {table.attributes[index].name for index in self._chosen(table)}


class FillMissing(PerInputFilter):
    """Imputes the mean or the mode."""

    title = "Fill missing values"
    help = "Put the training rows' mean, or commonest label, in place of a missing value."

    kind: Literal["fill"] = "fill"

    def _suits(self, attribute: Attribute) -> bool:
        return True

    def _change(self, table: Table, index: int) -> ColumnChange:
        found = statistics_of(table, index)
        if found.label_weights is not None and found.label_weights.any():
            return Filling(float(found.label_weights.argmax()))
        return Filling(found.mean)

    def involves(self, table: Table) -> set[str]:
        has_gaps = [at for at in self._chosen(table) if np.isnan(table.values[:, at]).any()]
        return {table.attributes[index].name for index in has_gaps}


def _rescaling(origin: float, half_unit: float) -> Rescaling:
    """A column with no spread keeps its unit, and one with no known value its origin too."""
    return Rescaling(0.0 if np.isnan(origin) else origin, half_unit if half_unit > 0 else 0.5)


class Normalise(PerInputFilter):
    """Min-max scaling."""

    title = "Normalise"
    help = "Scale numbers so that the training rows run from 0 to 1."

    kind: Literal["normalise"] = "normalise"

    def _change(self, table: Table, index: int) -> ColumnChange:
        found = statistics_of(table, index)
        return _rescaling(found.minimum, found.maximum / 2 - found.minimum / 2)


class Standardise(PerInputFilter):
    """Z-scores."""

    title = "Standardise"
    help = "Scale numbers so that the training rows have mean 0 and standard deviation 1."

    kind: Literal["standardise"] = "standardise"

    def _change(self, table: Table, index: int) -> ColumnChange:
        found = statistics_of(table, index)
        return _rescaling(found.mean, found.deviation / 2)


class Discretise(PerInputFilter):
    """Bins of equal width or frequency, or Fayyad and Irani's."""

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

    def _change(self, table: Table, index: int) -> ColumnChange:
        if self.way == "entropy":
            return Binning(entropy_cuts(_labelled(table), index))
        return Binning(even_cuts(table.values[:, index], table.weights, self.bins, self.way))


class KeepTop(ColumnFilter):
    """Attribute selection by rank."""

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

    def fit(self, table: Table) -> FittedFilter:
        sample, which = _labelled(table), int(self.by == "ratio")
        ranked = sorted(table.inputs, key=lambda index: -gain_and_ratio(sample, index)[which])
        return LeftOut(tuple(ranked[self.count :]))

    def involves(self, table: Table) -> set[str]:
        return set()
