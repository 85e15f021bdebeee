"""Filters that drop rows. They never touch a test or prediction file."""

import operator
from abc import abstractmethod
from typing import Literal

import numpy as np

from fitbench.engine.core.arrays import Ints, Mask
from fitbench.engine.core.errors import InputError
from fitbench.engine.core.settings import setting
from fitbench.engine.data.files.matching import positions
from fitbench.engine.data.files.notes import listed
from fitbench.engine.data.splits import stratified_sample
from fitbench.engine.data.table import Attribute, Table
from fitbench.engine.filters.base import Filter, typed_value
from fitbench.engine.filters.copies import content_columns, first_twins

_TESTS = {"=": operator.eq, "≠": operator.ne, "<": operator.lt, "≤": operator.le}
_TESTS |= {">": operator.gt, "≥": operator.ge}


class RowFilter(Filter):
    """A filter that drops rows, and changes no value."""

    drops_rows = True

    @abstractmethod
    def _kept(self, table: Table) -> Ints | Mask: ...

    def kept_rows(self, table: Table) -> Ints:
        """The rows that stay. It is an error if none would."""
        rows = np.arange(len(table))[self._kept(table)]
        if not len(rows):
            raise InputError(f"“{self.summary}” would leave no rows.")
        return rows

    def fit_apply(self, table: Table) -> tuple[Table, None]:
        return table.take(self.kept_rows(table)), None


class RemoveRows(RowFilter):
    """Drops the rows in which one attribute meets a condition."""

    title = "Remove rows"
    help = "Drop the rows that meet a condition."
    kind: Literal["remove-rows"] = "remove-rows"
    name: str = setting("", "Attribute", "The one to test.", among="attributes")
    test: Literal["=", "≠", "<", "≤", ">", "≥", "missing"] = setting(
        "=",
        "Condition",
        "A missing value meets only “is missing”.",
        choices={sign: sign for sign in _TESTS} | {"missing": "is missing"},
    )
    value: str = setting(
        "", "Value", "A label, number or date.", when={"test": tuple(_TESTS)}, among="values"
    )

    @property
    def summary(self) -> str:
        condition = "is missing" if self.test == "missing" else f"{self.test} {self.value}"
        return f"Remove rows where {self.name} {condition}"

    def involves(self, table: Table) -> set[str]:
        return {self.name}

    def _kept(self, table: Table) -> Mask:
        index = table.index_of(self.name)
        column = table.values[:, index]
        unknown = np.isnan(column)
        if self.test == "missing":
            return ~unknown
        return unknown | ~_TESTS[self.test](column, self._operand(table.attributes[index]))

    def _operand(self, attribute: Attribute) -> float:
        if attribute.labels:
            (place,) = positions([self.value], attribute.labels)
            if place is None or self.test not in "=≠":
                raise InputError(f"Test with = or ≠, against one of {listed(attribute.labels)}.")
            return place
        return typed_value(self.value, attribute.kind)


def first_of_duplicates(table: Table) -> Ints:
    """The rows that repeat no earlier one. Text counts, and of the IDs only the group."""
    columns = content_columns(table)
    if table.group_index is not None:
        columns.append(table.group_index)
    return np.flatnonzero(first_twins(table, columns) == np.arange(len(table)))


class RemoveDuplicates(RowFilter):
    """Drops each row that repeats an earlier one."""

    title = "Remove duplicates"
    help = "Keep the first of the rows that agree in every column, unused IDs aside."
    kind: Literal["duplicates"] = "duplicates"

    def involves(self, table: Table) -> set[str]:
        return {table.attributes[index].name for index in table.inputs}

    def _kept(self, table: Table) -> Ints:
        return first_of_duplicates(table)


class SampleRows(RowFilter):
    """Keeps a stratified sample."""

    title = "Take a sample"
    help = "Keep a random part of the rows, with the classes in proportion."
    kind: Literal["sample"] = "sample"
    percent: float = setting(50.0, "Keep (%)", "The percentage of rows to keep.", gt=0, le=100)
    seed: int = setting(1, "Seed", "The same seed gives the same sample.", ge=0, le=2**31 - 1)

    @property
    def summary(self) -> str:
        return f"Take a {self.percent:g}% sample, seed {self.seed}"

    def involves(self, table: Table) -> set[str]:
        return set()

    def _kept(self, table: Table) -> Ints:
        count = round(len(table) * self.percent / 100)
        return stratified_sample(table.values[:, table.class_index], count, self.seed)
